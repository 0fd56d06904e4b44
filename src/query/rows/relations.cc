#include "query/rows/relations.h"

#include <ranges>
#include <set>
#include <utility>

#include <fmt/ranges.h>

#include "query/rows/deletes.h"
#include "query/rows/parts.h"
#include "query/rows/sql_values.h"

namespace tarn::query {
namespace {

// The scan's columns from `from`, whose own are `c0`, `c1`, …
std::string CastColumns(const Source& source, const Scan& scan, std::string_view from) {
  std::vector<std::string> outputs;
  outputs.reserve(scan.columns.size());
  for (const std::size_t index : scan.columns) {
    outputs.push_back(fmt::format("c{0}::{1} AS c{0}", index, RelationType(source.columns[index])));
  }
  if (outputs.empty()) outputs.emplace_back("NULL::BOOLEAN AS nothing");
  return fmt::format("SELECT {} FROM {}", fmt::join(outputs, ", "), from);
}

Result<std::string> LiveRowsSql(const ScanFiles& scan, std::span<const NumberedFile> files,
                                FileColumns columns) {
  Deletions deletions = TARN_TRY(DeletionsOf(scan));
  const FileRows reader(scan.source.table(), scan.local, scan.mapping);
  if (deletions.conditions.empty()) return reader.Select(files, columns);

  // The CASE keeps DuckDB from moving the query's conditions below the joins, where they would meet
  // deleted rows, and might fail on a value or show it in their error.
  std::vector<std::string> outputs;
  for (const std::string& name : columns.shown | std::views::keys) {
    outputs.push_back(fmt::format("CASE WHEN is_live THEN {0} END AS {0}", name));
  }
  if (columns.row_ids) outputs.emplace_back("row_file, row_position");
  if (columns.lineage) outputs.emplace_back("row_id, row_sequence");
  if (outputs.empty()) outputs.emplace_back("NULL::BOOLEAN AS nothing");
  columns.keys = std::move(deletions.keys);
  columns.row_ids = true;
  return fmt::format("SELECT {} FROM (SELECT d.*, {} AS is_live FROM ({}) d{}) WHERE is_live",
                     fmt::join(outputs, ", "), fmt::join(deletions.conditions, " AND "),
                     TARN_TRY(reader.Select(files, columns)), deletions.joins);
}

Result<std::string> TableSql(Workspace& workspace, const Source& source, const Scan& scan,
                             std::span<const scan::FileTask> tasks, const LocalFiles& local) {
  FileColumns columns{.row_ids = scan.row_ids, .lineage = scan.lineage};
  for (const std::size_t index : scan.columns) {
    columns.shown.emplace_back(fmt::format("c{}", index), &source.schema->fields[index]);
  }
  std::vector<NumberedFile> whole;
  std::vector<NumberedFile> with_deletes;
  for (const auto& [index, task] : std::views::enumerate(tasks)) {
    (task.deletes.empty() ? whole : with_deletes).push_back({.live = &task.data, .number = index});
  }
  const std::optional<MappedField> names = TARN_TRY(ReadNameMapping(source.table().properties));
  const MappedField* mapping = names ? &*names : nullptr;
  std::vector<std::string> selects;
  if (!whole.empty()) {
    selects.push_back(TARN_TRY(FileRows(source.table(), local, mapping).Select(whole, columns)));
  }
  if (!with_deletes.empty()) {
    scan::FileGuard guard(workspace.parts().backend, source.call, *source.entry);
    const ScanFiles files{workspace, source, guard, tasks, local, mapping};
    selects.push_back(TARN_TRY(LiveRowsSql(files, with_deletes, columns)));
  }
  return UnionAll(selects);
}

}  // namespace

Status AddScanFiles(Workspace& workspace, const Source& source,
                    std::span<const scan::FileTask> tasks, LocalFiles& files) {
  if (tasks.empty() || source.part != Part::kRows) return {};
  scan::FileGuard guard(workspace.parts().backend, source.call, *source.entry);
  std::set<const iceberg::ManifestEntry*> added;
  for (const scan::FileTask& task : tasks) {
    TARN_TRY(files.Add(guard, task.data.file()));
    for (const scan::LiveFile& deletes : task.deletes) {
      if (scan::IsDeletionVector(deletes.file()) || !added.insert(deletes.entry.get()).second)
        continue;
      TARN_TRY(files.Add(guard, deletes.file()));
    }
  }
  return {};
}

Result<std::string> RelationSql(Workspace& workspace, const Source& source, const Scan& scan,
                                std::span<const scan::FileTask> tasks, const LocalFiles& files) {
  if (!source.entry) {
    return CastColumns(
        source, scan,
        fmt::format("read_parquet({}, hive_partitioning = false, can_have_nan = true)",
                    SqlString(source.kept.native())));
  }
  if (source.part == Part::kRows) {
    if (tasks.empty()) return EmptyRelationSql(source, scan);
    return TableSql(workspace, source, scan, tasks, files);
  }
  std::vector<std::string> types;
  types.reserve(source.columns.size());
  for (const bigquery::Column& column : source.columns) {
    types.push_back(fmt::format("c{}: '{}'", types.size(), RelationType(column)));
  }
  const std::string lines = TARN_TRY(PartRows(source, tasks));
  return CastColumns(
      source, scan,
      fmt::format("read_json({}, format = 'newline_delimited', hive_partitioning = "
                  "false, columns = {{{}}})",
                  SqlString(TARN_TRY(workspace.WriteOwnFile(lines))), fmt::join(types, ", ")));
}

std::string EmptyRelationSql(const Source& source, const Scan& scan) {
  std::vector<std::string> outputs;
  outputs.reserve(scan.columns.size());
  for (const std::size_t index : scan.columns) {
    outputs.push_back(fmt::format("NULL::{} AS c{}", RelationType(source.columns[index]), index));
  }
  if (scan.row_ids) outputs.emplace_back("NULL::BIGINT AS row_file, NULL::BIGINT AS row_position");
  if (scan.lineage) outputs.emplace_back("NULL::BIGINT AS row_id, NULL::BIGINT AS row_sequence");
  if (outputs.empty()) outputs.emplace_back("NULL::BOOLEAN AS nothing");
  return fmt::format("SELECT {} WHERE false", fmt::join(outputs, ", "));
}

}  // namespace tarn::query
