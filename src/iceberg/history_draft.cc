#include "iceberg/history_draft.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <ranges>
#include <vector>

#include "iceberg/table_validation.h"

namespace tarn::iceberg {

HistoryDraft::HistoryDraft(TableMetadata& table)
    : table_(table),
      snapshots_(std::move(table.snapshots)),
      statistics_(std::move(table.statistics)),
      partition_statistics_(std::move(table.partition_statistics)),
      old_log_size_(table.snapshot_log.size()) {}

Result<bool> HistoryDraft::Apply(const AddSnapshot& update) {
  const Snapshot& snapshot = *update.snapshot;
  if (snapshot.id == kNoSnapshot) return Invalid("Snapshot id {} is reserved", snapshot.id);
  if (snapshots_.Find(snapshot.id) != nullptr) {
    return Invalid("Snapshot already exists for id: {}", snapshot.id);
  }
  TARN_TRY(AdvanceSequenceNumber(snapshot));
  if (table_.format_version >= kRowLineageSince) TARN_TRY(AdvanceRowId(snapshot));
  snapshots_.Append(update.snapshot);
  added_.insert(snapshot.id);
  return true;
}

Result<bool> HistoryDraft::Apply(const RemoveSnapshots& update) {
  bool changed = false;
  for (const SnapshotId id : update.ids) {
    if (!snapshots_.Erase(id)) continue;
    statistics_.Erase(id);
    partition_statistics_.Erase(id);
    RemoveRefsTo(id);
    changed = true;
  }
  removed_any_ |= changed;
  return changed;
}

Result<bool> HistoryDraft::Apply(const SetSnapshotRef& update) {
  const auto& [name, wanted] = update;
  TARN_TRY(CheckRetention(wanted));
  const auto* snapshot = snapshots_.Find(wanted.snapshot_id);
  if (snapshot == nullptr) {
    return Invalid("Cannot set {} to unknown snapshot: {}", name, wanted.snapshot_id);
  }
  if (name == kMainBranch && wanted.kind != SnapshotRef::Kind::kBranch) {
    return Invalid("Cannot set {} to a tag: it must be a branch", name);
  }
  const auto [entry, is_new] = table_.refs.try_emplace(name);
  SnapshotRef& ref = entry->second;
  if (!is_new && ref.snapshot_id == wanted.snapshot_id && ref.kind == wanted.kind &&
      ref.retention == wanted.retention) {
    return false;
  }
  ref = {.snapshot_id = wanted.snapshot_id,
         .kind = wanted.kind,
         .retention = wanted.retention,
         .unknown = ref.unknown};
  if (ref_targets_) ref_targets_->emplace(ref.snapshot_id, name);
  if (name == kMainBranch) {
    table_.snapshot_log.push_back(
        {.timestamp = TimeOfBecomingCurrent(**snapshot), .snapshot_id = ref.snapshot_id});
  }
  return true;
}

Result<bool> HistoryDraft::Apply(const RemoveSnapshotRef& update) {
  return table_.refs.erase(update.name) > 0;
}

Result<bool> HistoryDraft::Apply(const SetStatistics& update) {
  statistics_.Replace(update.file);
  return true;
}

Result<bool> HistoryDraft::Apply(const RemoveStatistics& update) {
  return statistics_.Erase(update.snapshot_id);
}

Result<bool> HistoryDraft::Apply(const SetPartitionStatistics& update) {
  partition_statistics_.Replace(update.file);
  return true;
}

Result<bool> HistoryDraft::Apply(const RemovePartitionStatistics& update) {
  return partition_statistics_.Erase(update.snapshot_id);
}

void HistoryDraft::Finish() && {
  PruneLog();
  AbsorbClockSkew();
  table_.snapshots = std::move(snapshots_).Release();
  table_.statistics = std::move(statistics_).Release();
  table_.partition_statistics = std::move(partition_statistics_).Release();
}

// A snapshot without a parent replaces the table, and may have been built on any earlier state.
Status HistoryDraft::AdvanceSequenceNumber(const Snapshot& snapshot) {
  std::int64_t& last = table_.last_sequence_number;
  if (snapshot.sequence_number < 0) {
    return Invalid("Cannot add snapshot with negative sequence number {}",
                   snapshot.sequence_number);
  }
  if (table_.format_version > 1 && snapshot.parent_id && snapshot.sequence_number <= last) {
    return Fail(ErrorCode::kCommitConflict,
                "Cannot add snapshot with sequence number {} older than last sequence number {}",
                snapshot.sequence_number, last);
  }
  last = std::max(last, snapshot.sequence_number);
  return {};
}

Status HistoryDraft::AdvanceRowId(const Snapshot& snapshot) {
  if (!snapshot.rows) return Invalid("Cannot add a snapshot: first-row-id is null");
  const auto [first_row_id, added_rows] = *snapshot.rows;
  if (first_row_id < table_.next_row_id) {
    return Fail(ErrorCode::kCommitConflict,
                "Cannot add a snapshot, first-row-id is behind table next-row-id: {} < {}",
                first_row_id, table_.next_row_id);
  }
  if (added_rows > std::numeric_limits<std::int64_t>::max() - first_row_id) {
    return Invalid("Cannot add a snapshot: its row ids do not fit 64 bits");
  }
  table_.next_row_id = first_row_id + added_rows;
  return {};
}

void HistoryDraft::RemoveRefsTo(SnapshotId id) {
  if (!ref_targets_) {
    ref_targets_.emplace();
    for (const auto& [name, ref] : table_.refs) ref_targets_->emplace(ref.snapshot_id, name);
  }
  auto target = ref_targets_->lower_bound({id, ""});
  while (target != ref_targets_->end() && target->first == id) {
    const auto ref = table_.refs.find(target->second);
    if (ref != table_.refs.end() && ref->second.snapshot_id == id) table_.refs.erase(ref);
    target = ref_targets_->erase(target);
  }
}

// A time far ahead would stop every Java writer with a correct clock until it came, as each checks
// the log against its own clock before it sends a commit.
Timestamp HistoryDraft::TimeOfBecomingCurrent(const Snapshot& snapshot) const {
  const Timestamp now = table_.last_updated;
  const bool plausible =
      snapshot.timestamp >= Timestamp() && snapshot.timestamp - now <= kMaxClockSkew;
  return added_.contains(snapshot.id) && plausible ? snapshot.timestamp : now;
}

void HistoryDraft::PruneLog() {
  std::vector<SnapshotLogEntry>& log = table_.snapshot_log;
  // Entries before a removed snapshot go with it, or time travel would answer wrongly in the gap.
  auto kept = log.begin();
  if (removed_any_) {
    kept = std::ranges::find_if(std::views::reverse(log), [&](const SnapshotLogEntry& entry) {
             return snapshots_.Find(entry.snapshot_id) == nullptr;
           }).base();
  }
  // No reader ever saw a snapshot that this commit added and then replaced.
  const std::optional<SnapshotId> current = CurrentSnapshotId(table_);
  const auto is_intermediate = [&](const SnapshotLogEntry& entry) {
    return entry.snapshot_id != current && added_.contains(entry.snapshot_id);
  };
  const auto dropped = kept - log.begin();
  const auto first_new = std::max(kept, log.begin() + static_cast<std::ptrdiff_t>(old_log_size_));
  log.erase(std::remove_if(first_new, log.end(), is_intermediate), log.end());
  log.erase(log.begin(), log.begin() + dropped);
}

// An entry too far behind the one before it gets the present time, which is late enough: the old
// log's last entry and all new ones are at most kMaxClockSkew ahead of it.
void HistoryDraft::AbsorbClockSkew() {
  Timestamp previous;
  for (SnapshotLogEntry& entry : table_.snapshot_log) {
    if (previous - entry.timestamp > kMaxClockSkew) entry.timestamp = table_.last_updated;
    previous = entry.timestamp;
  }
}

}  // namespace tarn::iceberg
