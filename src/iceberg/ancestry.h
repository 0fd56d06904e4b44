#pragma once

#include <optional>
#include <vector>

#include "iceberg/table_metadata.h"

namespace tarn::iceberg {

// The snapshots from `head` back to, but without, `base`; with no base, back to one that has no
// parent. Empty if the parent links do not lead there, or pass through an expired snapshot.
std::optional<std::vector<const Snapshot*>> SnapshotsSince(const TableMetadata& table,
                                                           std::optional<SnapshotId> head,
                                                           std::optional<SnapshotId> base);

// The snapshot that was the head of the main branch at `time`.
Result<const Snapshot*> SnapshotAsOf(const TableMetadata& table, Timestamp time);

}  // namespace tarn::iceberg
