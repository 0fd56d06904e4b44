#include "maintenance/health.h"

#include <algorithm>
#include <numeric>

#include "catalog/deleter.h"
#include "maintenance/retention.h"
#include "maintenance/survey.h"

namespace tarn::maintenance {
namespace {

// To delete anything, an expiry reads every snapshot that stays. So it waits for this share.
constexpr std::size_t kSnapshotsPerExpired = 10;

std::map<std::int64_t, std::int64_t> CountFileSizes(const Survey& survey) {
  constexpr std::int64_t kSmallest = 16 * kKiB;
  constexpr std::int64_t kLargest = 1024 * kMiB;
  std::map<std::int64_t, std::int64_t> files{{0, 0}};
  for (std::int64_t bytes = kSmallest; bytes <= kLargest; bytes *= 4) files[bytes] = 0;
  for (const scan::FileTask& task : survey.tasks) {
    const std::int64_t bytes = std::max<std::int64_t>(task.data.file().file_size_in_bytes, 0);
    ++std::prev(files.upper_bound(bytes))->second;
  }
  return files;
}

std::string WhyCompact(const Survey& survey) {
  std::size_t files = 0;
  for (const Bin& bin : survey.bins) files += bin.tasks.size();
  if (files > 0) {
    return fmt::format("{} files that are small or have deletes would become {}", files,
                       survey.bins.size());
  }
  if (survey.mergeable_manifests > 0) {
    return fmt::format("{} small manifests can be merged", survey.mergeable_manifests);
  }
  return fmt::format("{} delete files apply to no rows", survey.dangling_deletes);
}

}  // namespace

Result<Health> Examine(const Parts& parts, const catalog::Call& call, const catalog::Entry& entry,
                       const Rules& rules) {
  const iceberg::TableMetadata& table = TableOf(entry);
  const Survey survey =
      TARN_TRY(SurveyTable(parts.backend(), parts.query.planner, call, entry, rules));
  const Expired expired = catalog::AllowsDeletion(entry.metadata)
                              ? FindExpired(table, rules, parts.backend().clock.Now())
                              : Expired();
  Health health{.figures = {{"data-files", std::ssize(survey.tasks)},
                            {"data-bytes", 0},
                            {"small-files", 0},
                            {"target-file-bytes", survey.target_bytes},
                            {"delete-files", std::ssize(survey.deletes)},
                            {"files-with-deletes", 0},
                            {"manifests", survey.manifests},
                            {"snapshots", std::ssize(table.snapshots)},
                            {"expired-snapshots", std::ssize(expired.snapshots)},
                            {"metadata-bytes", std::ssize(*entry.json)}},
                .file_sizes = CountFileSizes(survey)};
  for (const scan::FileTask& task : survey.tasks) {
    std::int64_t& bytes = health.figures["data-bytes"];
    bytes += std::clamp<std::int64_t>(task.data.file().file_size_in_bytes, 0, INT64_MAX - bytes);
    health.figures["small-files"] += IsSmallFile(task.data.file(), survey.target_bytes) ? 1 : 0;
    health.figures["files-with-deletes"] += task.deletes.empty() ? 0 : 1;
  }
  if (survey.WantsCompaction(rules)) health.advice.push_back({"compact", WhyCompact(survey)});
  const std::size_t count = expired.snapshots.size();
  if (!expired.refs.empty() ||
      (count > 0 && count * kSnapshotsPerExpired >= table.snapshots.size())) {
    health.advice.push_back(
        {"expire",
         fmt::format("{} of {} snapshots, and {} branches or tags, are past their retention", count,
                     table.snapshots.size(), expired.refs.size())});
  }
  return health;
}

}  // namespace tarn::maintenance
