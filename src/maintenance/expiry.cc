#include <algorithm>
#include <set>

#include "catalog/reach.h"
#include "maintenance/job.h"
#include "maintenance/retention.h"
#include "maintenance/sweeper.h"

namespace tarn::maintenance {
namespace {

// The files that only the expired snapshots of `before` reach.
Status DeleteExpiredFiles(const Job& job, const catalog::Entry& before, const Expired& expired) {
  const iceberg::TableMetadata& table = TableOf(before);
  const std::set<iceberg::SnapshotId> ids(std::from_range, expired.snapshots);
  catalog::Metadata kept = table;
  iceberg::TableMetadata gone;
  const auto split = [&](auto member, auto id) {
    auto& staying = std::get<iceberg::TableMetadata>(kept).*member;
    const auto is_expired = [&](const auto& item) { return ids.contains(std::invoke(id, item)); };
    std::ranges::copy_if(staying, std::back_inserter(gone.*member), is_expired);
    std::erase_if(staying, is_expired);
  };
  split(&iceberg::TableMetadata::snapshots, &iceberg::Snapshot::id);
  split(&iceberg::TableMetadata::statistics, &iceberg::StatisticsFile::snapshot_id);
  split(&iceberg::TableMetadata::partition_statistics, &iceberg::StatisticsFile::snapshot_id);

  const std::string& file = before.record.metadata_location;
  Sweeper sweeper(job);
  TARN_TRY(sweeper.Spare(kept, file));
  std::set<Location> unreached;
  const catalog::Walk walk{
      .may_read = catalog::AnyFile,
      .visit =
          [&](const Location& each) {
            if (!sweeper.IsSpared(each.name())) unreached.insert(each);
            return job.progress.Proceed();
          },
      .live_only = true,
      .is_known =
          [&](const iceberg::ManifestFile& listed) { return sweeper.IsSpared(listed.path); }};
  TARN_TRY(catalog::WalkFiles(job.parts.backend().files, *job.call.catalog, gone, file, walk));
  return sweeper.Delete(unreached);
}

}  // namespace

// The commit comes first, so no snapshot ever lacks a file.
Status Expire(const Job& job) {
  catalog::EntryPtr before = TARN_TRY(job.Load());
  TARN_TRY(RequireDeletionAllowed(job, *before));
  const Timestamp now = job.parts.backend().clock.Now();
  Expired expired = FindExpired(TableOf(*before), job.rules, now);
  job.progress.Add("planned-snapshots", std::ssize(expired.snapshots));
  job.progress.Add("planned-refs", std::ssize(expired.refs));
  for (const std::string& writer : expired.writers) {
    job.progress.Note("Older snapshots stay, back to the last commit of " + writer);
  }
  if (expired.snapshots.empty() && expired.refs.empty()) return {};

  if (!job.dry_run) {
    TARN_TRY(job.progress.Proceed());
    const auto build = [&](const catalog::EntryPtr& current) -> Result<iceberg::TableCommit> {
      TARN_TRY(job.RequireSameTable(*current));
      TARN_TRY(RequireDeletionAllowed(job, *current));
      if (current != before) expired = FindExpired(TableOf(*current), job.rules, now);
      before = current;
      return expired.Commit();
    };
    TARN_TRY(job.parts.metastore.committer().CommitInTurn(job.call, job.name, build));
    job.progress.Add("expired-snapshots", std::ssize(expired.snapshots));
    job.progress.Add("expired-refs", std::ssize(expired.refs));
  }
  const Status deleted = DeleteExpiredFiles(job, *before, expired);
  if (deleted || !IsRefusal(deleted.error().code)) return deleted;
  job.progress.Note("No file is deleted. " + deleted.error().message);
  return {};
}

}  // namespace tarn::maintenance
