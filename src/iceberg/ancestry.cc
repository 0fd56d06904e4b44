#include "iceberg/ancestry.h"

#include <algorithm>
#include <ranges>

#include "iceberg/by_id.h"

namespace tarn::iceberg {

std::optional<std::vector<const Snapshot*>> SnapshotsSince(const TableMetadata& table,
                                                           std::optional<SnapshotId> head,
                                                           std::optional<SnapshotId> base) {
  std::vector<const Snapshot*> since;
  // A parent is listed before its child.
  for (const auto& snapshot : std::views::reverse(table.snapshots)) {
    if (head == base) break;
    if (snapshot->id != head) continue;
    since.push_back(snapshot.get());
    head = snapshot->parent_id;
  }
  if (head != base) return std::nullopt;
  return since;
}

Result<const Snapshot*> SnapshotAsOf(const TableMetadata& table, Timestamp time) {
  const auto logged = std::ranges::find_last_if(
      table.snapshot_log, [&](const auto& entry) { return entry.timestamp <= time; });
  const Snapshot* snapshot =
      logged.empty() ? nullptr : FindById(table.snapshots, logged.front().snapshot_id);
  if (snapshot != nullptr) return snapshot;
  return Invalid("Invalid snapshot time {}: the table keeps no snapshot that was current then",
                 FormatTimestamp(time));
}

}  // namespace tarn::iceberg
