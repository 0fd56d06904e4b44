#include <algorithm>
#include <ranges>

#include <fmt/ranges.h>

#include "base/text.h"
#include "iceberg/by_id.h"
#include "iceberg/json/metadata.h"
#include "query/rows/sql_values.h"
#include "query/writing/stored_rows.h"
#include "query/writing/table_write.h"
#include "query/writing/writer.h"

// UPDATE, DELETE and MERGE, by writing anew each file that has a changed row.
namespace tarn::query {
namespace {

constexpr std::size_t kRowNameColumns = 3;  // The action, the file and the position.
constexpr std::size_t kLineageColumns = 2;
constexpr std::string_view kMergedRows = "tarn.merge-inserted-records";

// What a select of changes asks for.
struct Changes {
  bool has_lineage = false;  // The table's rows do.
  std::string relation;      // Reads them from the scratch folder.
  RowCounts counts;
  std::vector<scan::FileTask> removed;

  // The removed files that may have rows or row ids to keep, and their `row_file` in `relation`.
  std::vector<scan::FileTask> reread;
  std::vector<std::int64_t> reread_numbers;

  // How many rows they keep. With deletes, only an upper limit.
  std::int64_t kept_rows = 0;
  bool has_deletes = false;
};

std::int64_t CountIn(const Cell& cell) {
  return ParseInteger<std::int64_t>(cell.value_or("")).value_or(0);
}

// The files that `row_file` numbers.
Result<std::span<const scan::FileTask>> NumberedFiles(SourceId target, const Select& select,
                                                      const Prepared& prepared) {
  const auto path = [](const scan::FileTask& task) { return task.data.file().path; };
  std::optional<std::span<const scan::FileTask>> files;
  for (const auto& [scan, tasks] : std::views::zip(select.scans, prepared.tasks)) {
    if (!scan.row_ids) continue;
    if (scan.source != target || (files && !std::ranges::equal(*files, tasks, {}, path, path))) {
      return Fail(ErrorCode::kInternal, "A select of changes numbers files in more than one way");
    }
    files = tasks;
  }
  return files.value_or(std::span<const scan::FileTask>());
}

Status NoteFile(Changes& changes, std::span<const scan::FileTask> files,
                const std::vector<Cell>& row) {
  const auto number = ParseInteger<std::size_t>(row.at(0).value_or(""));
  if (!number || *number >= files.size()) {
    return Fail(ErrorCode::kInternal, "A change names a row of no file");
  }
  const std::int64_t named = CountIn(row.at(1));
  const std::int64_t updated = CountIn(row.at(2));
  if (CountIn(row.at(3)) > 0) {
    return Invalid("UPDATE/MERGE must match at most one source row for each target row");
  }
  changes.counts.updated += updated;
  changes.counts.deleted += named - updated;
  const scan::FileTask& task = changes.removed.emplace_back(files[*number]);
  const bool keeps_rows = named != task.data.file().record_count;
  if (!keeps_rows && (!changes.has_lineage || updated == 0)) return {};
  changes.reread.push_back(task);
  changes.reread_numbers.push_back(static_cast<std::int64_t>(*number));
  changes.kept_rows += task.data.file().record_count - named;
  changes.has_deletes = changes.has_deletes || (keeps_rows && !task.deletes.empty());
  return {};
}

// Runs the select just once, since it need not give the same rows twice.
Result<Changes> GatherChanges(Workspace& workspace, const Prepared& prepared,
                              std::span<const scan::FileTask> files, bool has_lineage) {
  const std::string file = SqlString(workspace.NewScratchFile().native());
  Changes changes{.has_lineage = has_lineage,
                  .relation = fmt::format("read_parquet({}, hive_partitioning = false)", file)};
  const Cells inserted = TARN_TRY(prepared.worker->Run(
      fmt::format("COPY ({}) TO {} (FORMAT parquet); SELECT count(*) FROM {} WHERE c0 = 'I'",
                  prepared.sql, file, changes.relation)));
  changes.counts.inserted = CountIn(inserted.at(0).at(0));
  const Cells by_file = TARN_TRY(prepared.worker->Run(fmt::format(
      "SELECT c1, count(*), count(*) FILTER (updates), count(*) FILTER (updates AND n > 1) FROM ("
      "SELECT c1, c2, count(*) AS n, bool_or(c0 = 'U') AS updates FROM {} "
      "WHERE c0 IS DISTINCT FROM 'I' GROUP BY c1, c2) GROUP BY c1 ORDER BY c1",
      changes.relation)));
  for (const std::vector<Cell>& row : by_file) TARN_TRY(NoteFile(changes, files, row));
  return changes;
}

// Every row of the files to read again, with its name first, as in a select of changes,
// and any lineage last.
Select RereadSelect(SourceId target, const Source& source, const Changes& changes) {
  const auto positions = std::views::iota(0UZ, source.columns.size());
  Select select{.sql = fmt::format("SELECT NULL, row_file, row_position, c{}{} FROM scan0",
                                   fmt::join(positions, ", c"),
                                   changes.has_lineage ? ", row_id, row_sequence" : ""),
                .columns = std::vector<bigquery::Column>(kRowNameColumns),
                .scans = {{.source = target,
                           .columns = positions | std::ranges::to<std::vector>(),
                           .row_ids = true,
                           .lineage = changes.has_lineage,
                           .tasks = changes.reread}}};
  select.columns.append_range(source.columns);
  if (changes.has_lineage) select.columns.resize(select.columns.size() + kLineageColumns);
  return select;
}

// `reread` is the SQL of RereadSelect, or empty if no file is read again. With lineage, a row that
// is only carried along keeps both its id and its sequence number, an updated one its id, and a new
// one inherits both from the commit.
Result<std::string> NextRowsSql(const iceberg::Schema& schema, const Changes& changes,
                                std::string_view reread) {
  std::vector<std::string> parts;
  const auto add = [&](const std::string& select, RowOrigin origin) -> Status {
    parts.push_back(TARN_TRY(StoredRowsSql(schema, select, origin, kRowNameColumns)));
    return {};
  };
  const std::string same_row =
      fmt::format("n.c1 = {} AND n.c2 = o.c2", SqlLookUp(changes.reread_numbers, "o.c1"));
  std::string updated = fmt::format("FROM {} WHERE c0 = 'U'", changes.relation);
  std::string inserted = fmt::format("FROM {} WHERE c0 = 'I'", changes.relation);
  if (changes.has_lineage) {
    const std::size_t id = kRowNameColumns + schema.fields.size() - kLineageColumns;
    updated = fmt::format("SELECT n.*, o.c{}, NULL AS c{} FROM ({}) n JOIN ({}) o ON {}", id,
                          id + 1, updated, reread, same_row);
    inserted = fmt::format("SELECT *, NULL AS c{}, NULL AS c{} {}", id, id + 1, inserted);
  }
  if (changes.kept_rows != 0) {
    TARN_TRY(add(fmt::format("SELECT o.* FROM ({}) o ANTI JOIN {} n ON {}", reread,
                             changes.relation, same_row),
                 RowOrigin::kTable));
  }
  if (changes.counts.updated > 0) TARN_TRY(add(updated, RowOrigin::kTable));
  if (changes.counts.inserted > 0) TARN_TRY(add(inserted, RowOrigin::kNew));
  return fmt::to_string(fmt::join(parts, " UNION ALL "));
}

// Two MERGEs that both missed a key would both insert it, and no file of theirs would show that.
Status RequireNoMergeSince(std::optional<iceberg::SnapshotId> base, const catalog::Entry& current) {
  const auto& table = TableOf(current);
  std::optional<iceberg::SnapshotId> at = CurrentSnapshotId(table);
  // A parent is listed before its child.
  for (const auto& snapshot : std::views::reverse(table.snapshots)) {
    if (at == base) break;
    if (snapshot->id != at) continue;
    if (SummaryOf(*snapshot).contains(kMergedRows)) {
      return Fail(ErrorCode::kCommitConflict, "Another MERGE has inserted rows meanwhile");
    }
    at = snapshot->parent_id;
  }
  return {};
}

}  // namespace

Result<RowCounts> Writer::Change(SourceId target, const Select& select) {
  const Source* source = TARN_TRY(Target(target));
  if (select.columns.size() != kRowNameColumns + source->columns.size()) {
    return Fail(ErrorCode::kInternal, "A select of changes lacks some of the table's columns");
  }
  TableWrite write(workspace_, metastore_, source->call, source->name);
  TARN_TRY(write.Begin({.base = source->entry}));

  Prepared prepared = TARN_TRY(workspace_.Prepare(select));
  const auto files = TARN_TRY(NumberedFiles(target, select, prepared));
  const bool has_lineage = source->table().format_version >= iceberg::kRowLineageSince;
  Changes changes = TARN_TRY(GatherChanges(workspace_, prepared, files, has_lineage));
  if (!changes.reread.empty()) {
    prepared.worker.reset();
    prepared = TARN_TRY(workspace_.Prepare(RereadSelect(target, *source, changes)));
  }
  const iceberg::Schema stored = has_lineage ? WithLineage(write.schema()) : write.schema();
  const std::string rows =
      TARN_TRY(NextRowsSql(stored, changes, changes.reread.empty() ? "" : prepared.sql));
  const std::int64_t written =
      rows.empty() ? 0 : TARN_TRY(write.AddStored(*prepared.worker, rows, stored));
  const std::int64_t kept = written - changes.counts.inserted - changes.counts.updated;
  const bool some_deleted = changes.has_deletes && kept >= 0 && kept < changes.kept_rows;
  if (kept != changes.kept_rows && !some_deleted) {
    return Invalid("The files of {} do not have as many rows as its manifests say",
                   Display(source->name));
  }

  write.edit().removed = std::move(changes.removed);
  if (changes.counts.inserted > 0) {
    write.edit().notes.emplace(kMergedRows, std::to_string(changes.counts.inserted));
    write.edit().check = std::bind_front(RequireNoMergeSince, source->snapshot);
  }
  TARN_TRY(write.Land());
  return changes.counts;
}

}  // namespace tarn::query
