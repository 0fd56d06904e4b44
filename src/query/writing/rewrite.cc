#include "query/writing/rewrite.h"

#include <algorithm>
#include <ranges>

#include <fmt/ranges.h>

#include "query/writing/data_files.h"
#include "query/writing/small_files.h"
#include "query/writing/stored_rows.h"
#include "query/writing/unreadable_file.h"

namespace tarn::query {
namespace {

// Without deletes the count is known; with them, only its upper limit.
bool HasItsRows(const FileGroup& group, std::int64_t written) {
  std::int64_t rows = 0;
  std::int64_t in_doubt = 0;
  for (const scan::FileTask& task : group) {
    (task.deletes.empty() ? rows : in_doubt) += task.data.file().record_count;
  }
  return written >= rows && written - rows <= in_doubt;
}

bool HasLineage(const Source& source) {
  return source.table().format_version >= iceberg::kRowLineageSince;
}

// Reads each group's rows from the files of its `inputs`.
Result<std::vector<iceberg::DataFile>> RewriteFrom(Workspace& workspace, SourceId table,
                                                   std::span<const FileGroup> groups,
                                                   std::span<const FileGroup> inputs,
                                                   snapshots::NewFiles& files) {
  const Source* source = TARN_TRY(workspace.Find(table));
  const bool has_lineage = HasLineage(*source);
  const iceberg::Schema stored = has_lineage ? WithLineage(*source->schema) : *source->schema;
  const auto positions = std::views::iota(0UZ, source->columns.size());
  std::string columns = fmt::format("c{}", fmt::join(positions, ", c"));
  if (has_lineage) {
    columns +=
        fmt::format(", row_id AS c{}, row_sequence AS c{}", positions.size(), positions.size() + 1);
  }

  Select select{.sql = "SELECT NULL", .columns = std::vector<bigquery::Column>(1)};
  for (const FileGroup& input : inputs) {
    select.scans.push_back({.source = table,
                            .columns = positions | std::ranges::to<std::vector>(),
                            .lineage = has_lineage,
                            .tasks = input});
  }
  const Prepared prepared = TARN_TRY(workspace.Prepare(select));

  std::vector<iceberg::DataFile> written;
  for (const auto& [index, group] : std::views::enumerate(groups)) {
    const std::string rows = TARN_TRY(StoredRowsSql(
        stored, fmt::format("SELECT {} FROM scan{}", columns, index), RowOrigin::kTable));
    const iceberg::DataFile& first = group.front().data.file();
    std::optional<iceberg::DataFile> file = TARN_TRY(WriteOneDataFile(
        workspace, *prepared.worker, rows, stored, source->table(), first.partition, files));
    if (!HasItsRows(group, file ? file->record_count : 0)) {
      return Invalid("{} and the files beside it do not have as many rows as the manifests say",
                     first.path);
    }
    if (file) written.push_back(*std::move(file));
  }
  return written;
}

}  // namespace

Result<std::vector<iceberg::DataFile>> RewriteFiles(Workspace& workspace, SourceId table,
                                                    std::span<const FileGroup> groups,
                                                    snapshots::NewFiles& files) {
  const Source* source = TARN_TRY(workspace.Find(table));
  std::vector<FileGroup> inputs;
  for (const FileGroup& group : groups) {
    inputs.push_back(HasLineage(*source) ? group
                                         : TARN_TRY(JoinSmallFiles(workspace, *source, group)));
  }
  auto written = RewriteFrom(workspace, table, groups, inputs, files);
  if (!FailedWith(written, ErrorCode::kInvalidArgument)) return written;
  const FileGroup all = groups | std::views::join | std::ranges::to<std::vector>();
  return std::unexpected(FindUnreadableFile(workspace, table, all).value_or(written.error()));
}

}  // namespace tarn::query
