#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "base/clock.h"
#include "base/result.h"
#include "iceberg/keyed_list.h"
#include "iceberg/table_metadata.h"
#include "iceberg/table_update.h"

namespace tarn::iceberg {

// Applies a commit's updates to the snapshots, refs, statistics and snapshot log of `table`, which
// is not whole again until Finish. Each Apply says whether it changed anything.
class HistoryDraft {
 public:
  // Takes the table's `last_updated` for the present time.
  explicit HistoryDraft(TableMetadata& table);

  Result<bool> Apply(const AddSnapshot& update);
  Result<bool> Apply(const RemoveSnapshots& update);
  Result<bool> Apply(const SetSnapshotRef& update);
  Result<bool> Apply(const RemoveSnapshotRef& update);
  Result<bool> Apply(const SetStatistics& update);
  Result<bool> Apply(const RemoveStatistics& update);
  Result<bool> Apply(const SetPartitionStatistics& update);
  Result<bool> Apply(const RemovePartitionStatistics& update);

  void Finish() &&;

 private:
  using Statistics = KeyedList<StatisticsFile, &StatisticsFile::snapshot_id>;
  using RefTargets = std::set<std::pair<SnapshotId, std::string>>;

  Status AdvanceSequenceNumber(const Snapshot& snapshot);
  Status AdvanceRowId(const Snapshot& snapshot);
  void RemoveRefsTo(SnapshotId id);
  Timestamp TimeOfBecomingCurrent(const Snapshot& snapshot) const;
  void PruneLog();
  void AbsorbClockSkew();

  TableMetadata& table_;
  KeyedList<std::shared_ptr<const Snapshot>, &Snapshot::id> snapshots_;
  Statistics statistics_;
  Statistics partition_statistics_;
  std::size_t old_log_size_;
  std::set<SnapshotId> added_;
  bool removed_any_ = false;
  // Made by the first removal. Has every ref, and may also have where a ref used to point.
  std::optional<RefTargets> ref_targets_;
};

}  // namespace tarn::iceberg
