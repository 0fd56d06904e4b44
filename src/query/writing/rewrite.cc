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

}  // namespace

Result<std::vector<iceberg::DataFile>> RewriteFiles(Workspace& workspace, SourceId table,
                                                    std::span<const FileGroup> groups,
                                                    snapshots::NewFiles& files) {
  const Source* source = TARN_TRY(workspace.Find(table));
  const bool has_lineage = source->table().format_version >= iceberg::kRowLineageSince;
  const iceberg::Schema stored = has_lineage ? WithLineage(*source->schema) : *source->schema;
  const auto positions = std::views::iota(0UZ, source->columns.size());
  std::string columns = fmt::format("c{}", fmt::join(positions, ", c"));
  if (has_lineage) {
    columns +=
        fmt::format(", row_id AS c{}, row_sequence AS c{}", positions.size(), positions.size() + 1);
  }

  std::vector<FileGroup> inputs;
  inputs.reserve(groups.size());
  for (const FileGroup& group : groups) {
    inputs.push_back(has_lineage ? group : TARN_TRY(JoinSmallFiles(workspace, *source, group)));
  }
  Prepared prepared = TARN_TRY(workspace.PrepareFiles(table, std::move(inputs), has_lineage));

  std::vector<iceberg::DataFile> written;
  for (const auto& [index, group] : std::views::enumerate(groups)) {
    const std::string rows = TARN_TRY(StoredRowsSql(
        stored, fmt::format("SELECT {} FROM scan{}", columns, index), RowOrigin::kTable));
    const iceberg::DataFile& first = group.front().data.file();
    auto outcome = WriteOneDataFile(workspace, *prepared.worker, rows, stored, source->table(),
                                    first.partition, files);
    if (FailedWith(outcome, ErrorCode::kInvalidArgument)) {
      prepared.worker.reset();
      TARN_TRY(RequireEachReadable(workspace, table, group));
    }
    std::optional<iceberg::DataFile> file = TARN_TRY(std::move(outcome));
    if (!HasItsRows(group, file ? file->record_count : 0)) {
      return Invalid("{} and the files beside it do not have as many rows as the manifests say",
                     first.path);
    }
    if (file) written.push_back(*std::move(file));
  }
  return written;
}

}  // namespace tarn::query
