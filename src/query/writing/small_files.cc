#include "query/writing/small_files.h"

#include <optional>
#include <ranges>
#include <utility>

#include "scan/spare_threads.h"
#include "snapshots/parquet_join.h"
#include "storage/cloud_location.h"

namespace tarn::query {
namespace {

constexpr std::size_t kMaxTinyFileBytes = 128 * kKiB;  // Copying a larger one gains nothing.
constexpr std::size_t kJoinedFileBytes = 4 * kMiB;
constexpr std::size_t kTinyFilesAtOnce = 128;
constexpr int kTinyFileReaders = 7;

bool IsTiny(const scan::FileTask& task) {
  return task.deletes.empty() &&
         std::cmp_less_equal(task.data.file().file_size_in_bytes, kMaxTinyFileBytes);
}

// The bytes of each of `tasks`, or none of one that is not to be joined.
Result<std::vector<std::string>> ReadTinyFiles(Workspace& workspace, scan::FileGuard& guard,
                                               std::span<const scan::FileTask> tasks) {
  static scan::SpareThreads readers(kTinyFileReaders);
  std::vector<std::optional<Location>> locations(tasks.size());
  std::size_t helpers = 1;
  for (const auto& [task, location] : std::views::zip(tasks, locations)) {
    if (!IsTiny(task)) continue;
    location = TARN_TRY(guard.Admit(task.data.file().path));
    if (storage::CloudOf(*location)) helpers = kTinyFileReaders;
  }
  std::vector<std::string> files(tasks.size());
  TARN_TRY(readers.ForEach(tasks.size(), helpers, [&](std::size_t i) -> Status {
    if (workspace.lease().stop.stop_requested()) return Invalid("The job was stopped");
    const std::optional<Location>& location = locations[i];
    if (!location) return {};
    Result<std::string> bytes = workspace.parts().backend.files.Read(*location, kMaxTinyFileBytes);
    if (!bytes && IsRefusal(bytes.error().code)) return {};
    files[i] = TARN_TRY(std::move(bytes));
    return {};
  }));
  return files;
}

class Joiner {
 public:
  explicit Joiner(Workspace& workspace) : workspace_(workspace) {}

  Status Add(const scan::FileTask& task, std::string_view bytes) {
    if (bytes.empty()) {
      tasks_.push_back(task);
      return {};
    }
    if (join_.bytes() >= kJoinedFileBytes || !join_.Add(bytes)) {
      TARN_TRY(EndRun());
      if (!join_.Add(bytes)) return Add(task, {});
    }
    run_.push_back(&task);
    return {};
  }

  Result<FileGroup> Finish() && {
    TARN_TRY(EndRun());
    return std::move(tasks_);
  }

 private:
  Status EndRun() {
    snapshots::ParquetJoin join = std::exchange(join_, {});
    const std::vector<const scan::FileTask*> run = std::exchange(run_, {});
    if (run.empty()) return {};
    scan::FileTask& task = tasks_.emplace_back(*run.front());
    if (run.size() == 1) return {};
    iceberg::ManifestEntry joined;
    joined.file.path = TARN_TRY(workspace_.WriteOwnFile(std::move(join).Finish()));
    joined.file.format = task.data.file().format;
    joined.file.partition = task.data.file().partition;
    task.data.entry = std::make_shared<const iceberg::ManifestEntry>(std::move(joined));
    return {};
  }

  Workspace& workspace_;
  FileGroup tasks_;
  snapshots::ParquetJoin join_;
  std::vector<const scan::FileTask*> run_;  // Those in `join_`.
};

}  // namespace

Result<FileGroup> JoinSmallFiles(Workspace& workspace, const Source& source,
                                 const FileGroup& group) {
  scan::FileGuard guard(workspace.parts().backend, source.call, *source.entry);
  Joiner joiner(workspace);
  for (const auto tasks : group | std::views::chunk(kTinyFilesAtOnce)) {
    const std::vector<std::string> files = TARN_TRY(ReadTinyFiles(workspace, guard, tasks));
    for (const auto& [task, bytes] : std::views::zip(tasks, files)) {
      TARN_TRY(joiner.Add(task, bytes));
    }
  }
  return std::move(joiner).Finish();
}

}  // namespace tarn::query
