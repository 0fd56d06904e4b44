#include "query/writing/unreadable_file.h"

#include <ranges>

#include "base/text.h"

namespace tarn::query {
namespace {

Status ReadEveryValue(Workspace& workspace, SourceId table, std::span<const scan::FileTask> tasks) {
  const Prepared prepared =
      TARN_TRY(workspace.PrepareFiles(table, {tasks | std::ranges::to<std::vector>()}));
  TARN_TRY(prepared.worker->Run("SELECT max(hash(s))::VARCHAR FROM scan0 s"));
  return {};
}

}  // namespace

Status RequireEachReadable(Workspace& workspace, SourceId table,
                           std::span<const scan::FileTask> tasks) {
  const auto half = tasks.first((tasks.size() + 1) / 2);
  const Status read = ReadEveryValue(workspace, table, half);
  if (read) {
    return tasks.size() == 1 ? read
                             : RequireEachReadable(workspace, table, tasks.subspan(half.size()));
  }
  if (read.error().code != ErrorCode::kInvalidArgument || workspace.lease().stop.stop_requested()) {
    return read;
  }
  if (half.size() > 1) return RequireEachReadable(workspace, table, half);
  return Invalid("Cannot read {}{}: {}", Printable(half.front().data.file().path),
                 half.front().deletes.empty() ? "" : " with its deletes", read.error().message);
}

}  // namespace tarn::query
