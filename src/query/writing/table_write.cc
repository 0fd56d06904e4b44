#include "query/writing/table_write.h"

#include "catalog/resolve.h"
#include "query/writing/data_files.h"
#include "query/writing/stored_rows.h"

namespace tarn::query {

Status TableWrite::Begin(snapshots::Edit edit) {
  const catalog::Backend& backend = workspace_.parts().backend;
  edit_ = std::move(edit);
  if (!edit_.layout.empty()) {
    if (edit_.base) {
      TARN_TRY(backend.authorizer.Require(call_.caller, access::kTablesUpdate, edit_.base->scope,
                                          catalog::Describe(catalog::EntryKind::kTable, name_)));
    }
    laid_out_ = TARN_TRY(snapshots::LaidOut(edit_, backend.clock.Now()));
  }
  return snapshots::RequireRightToWrite(backend, call_, name_, metadata(), edit_.base.get());
}

Status TableWrite::ProtectSourceOf(std::span<const Scan> scans) {
  if (!edit_.base || edit_.start == snapshots::Edit::Start::kParent) return {};
  for (const Scan& scan : scans) {
    const Source* source = TARN_TRY(workspace_.Find(scan.source));
    // To read an older snapshot is to undo what came after it.
    if (!source->entry || source->entry->record.id != edit_.base->record.id ||
        source->part != Part::kRows || source->snapshot != CurrentSnapshotId(source->table())) {
      continue;
    }
    edit_.check = [this, read = source->snapshot](const catalog::Entry& current) -> Status {
      if (CurrentSnapshotId(TableOf(current)) == read) return {};
      return Fail(ErrorCode::kCommitConflict,
                  "Another writer has changed {}, which the statement both reads and replaces",
                  Display(name_));
    };
    return edit_.check(*edit_.base);
  }
  return {};
}

Result<std::int64_t> TableWrite::AddStored(Worker& worker, std::string_view rows,
                                           const iceberg::Schema& stored) {
  auto files = TARN_TRY(WriteDataFiles(workspace_, worker, rows, stored, table(), files_));
  std::int64_t count = 0;
  for (iceberg::DataFile& file : files) {
    count += file.record_count;
    edit_.added.push_back(std::move(file));
  }
  return count;
}

Result<std::int64_t> TableWrite::AddNew(const Prepared& rows) {
  const std::string stored = TARN_TRY(StoredRowsSql(schema(), rows.sql, RowOrigin::kNew));
  return AddStored(*rows.worker, stored, schema());
}

Result<snapshots::Tally> TableWrite::Land() {
  if (edit_.start == snapshots::Edit::Start::kParent && edit_.layout.empty() &&
      edit_.added.empty() && edit_.removed.empty()) {
    return {};
  }
  if (workspace_.lease().stop.stop_requested()) return Invalid("The job was stopped");
  const Workspace::Parts& parts = workspace_.parts();
  return snapshots::Editor(parts.backend, metastore_, parts.planner)
      .Land(call_, name_, edit_, files_);
}

}  // namespace tarn::query
