#include "query/writing/unreadable_file.h"

#include <ranges>

#include "base/text.h"

namespace tarn::query {
namespace {

Status ReadEveryValue(Workspace& workspace, SourceId table, std::span<const scan::FileTask> tasks) {
  const Source* source = TARN_TRY(workspace.Find(table));
  Select select{.sql = "SELECT NULL", .columns = std::vector<bigquery::Column>(1)};
  select.scans.push_back(
      {.source = table,
       .columns = std::views::iota(0UZ, source->columns.size()) | std::ranges::to<std::vector>(),
       .tasks = tasks | std::ranges::to<std::vector>()});
  const Prepared prepared = TARN_TRY(workspace.Prepare(select));
  TARN_TRY(prepared.worker->Run("SELECT max(hash(s))::VARCHAR FROM scan0 s"));
  return {};
}

}  // namespace

std::optional<Error> FindUnreadableFile(Workspace& workspace, SourceId table,
                                        std::span<const scan::FileTask> tasks) {
  while (tasks.size() > 1) {
    const auto half = tasks.first(tasks.size() / 2);
    tasks = ReadEveryValue(workspace, table, half) ? tasks.subspan(half.size()) : half;
  }
  const Status read = ReadEveryValue(workspace, table, tasks);
  if (!FailedWith(read, ErrorCode::kInvalidArgument) || workspace.lease().stop.stop_requested()) {
    return std::nullopt;
  }
  const scan::FileTask& task = tasks.front();
  return Invalid("Cannot read {}{}: {}", Printable(task.data.file().path),
                 task.deletes.empty() ? "" : " with its deletes", read.error().message)
      .error();
}

}  // namespace tarn::query
