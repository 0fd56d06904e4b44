#include "maintenance/survey.h"

#include <map>
#include <ranges>
#include <set>

#include "iceberg/by_id.h"
#include "query/writing/data_files.h"
#include "snapshots/carrier.h"

namespace tarn::maintenance {
namespace {

// A compaction itself leaves a few.
constexpr std::int64_t kFewestManifestsToMerge = 5;

std::int64_t CountMergeable(const iceberg::TableMetadata& table,
                            std::span<const iceberg::ManifestFile> manifests, const Rules& rules) {
  std::map<std::pair<std::int32_t, iceberg::ManifestContent>, std::int64_t> small;
  for (const iceberg::ManifestFile& listed : manifests) {
    if (!IsSpent(listed) && snapshots::IsSmall(table, listed)) {
      ++small[{listed.partition_spec_id, listed.content}];
    }
  }
  std::int64_t mergeable = 0;
  for (const std::int64_t count : std::views::values(small)) {
    if (count >= std::max(kFewestManifestsToMerge, rules.min_files)) mergeable += count;
  }
  return mergeable;
}

std::int64_t CountDangling(const Survey& survey) {
  std::set<scan::DeleteName> applied;
  for (const scan::FileTask& task : survey.tasks) {
    for (const scan::LiveFile& each : task.deletes) applied.insert(scan::NameOfDelete(each.file()));
  }
  return std::ranges::count_if(survey.deletes, [&](const scan::LiveFile& each) {
    return !applied.contains(scan::NameOfDelete(each.file()));
  });
}

}  // namespace

Result<Survey> SurveyTable(const catalog::Backend& backend, scan::Planner& planner,
                           const catalog::Call& call, const catalog::Entry& entry,
                           const Rules& rules) {
  TARN_TRY(planner.RequireRightToScan(call, entry));
  const auto& table = TableOf(entry);
  Survey survey{.target_bytes = query::TargetFileBytes(table)};
  const auto head = CurrentSnapshotId(table);
  if (!head) return survey;

  survey.tasks = TARN_TRY(planner.Plan(call, entry, {.snapshot = *head}));
  scan::FileGuard guard(backend, call, entry);
  const auto manifests = TARN_TRY(planner.Manifests(guard, GetById(table.snapshots, *head)));
  for (const iceberg::ManifestFile& listed : manifests) {
    if (listed.content != iceberg::ManifestContent::kDeletes || IsSpent(listed)) continue;
    const auto manifest = TARN_TRY(planner.Read(guard, listed));
    for (const iceberg::ManifestEntry& each : manifest->entries) {
      if (each.status == iceberg::EntryStatus::kDeleted) continue;
      survey.deletes.push_back(
          {.entry = {manifest, &each}, .spec_id = iceberg::SpecId{listed.partition_spec_id}});
    }
  }
  survey.manifests = std::ssize(manifests);
  survey.bins = PackBins(survey.tasks, survey.target_bytes, rules);
  survey.dangling_deletes = CountDangling(survey);
  survey.mergeable_manifests = CountMergeable(table, manifests, rules);
  return survey;
}

}  // namespace tarn::maintenance
