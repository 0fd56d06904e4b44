#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <vector>

#include "iceberg/table_metadata.h"

// Views of a history that is too long to show whole.
namespace tarn::iceberg {

// Up to `count` snapshots of every branch, newest first, from the one added just before `before`.
Result<std::vector<const Snapshot*>> SnapshotsBefore(const TableMetadata& table,
                                                     std::optional<SnapshotId> before,
                                                     std::size_t count);

// Up to `count`, which is at least two, of the main branch's snapshots: its oldest, its head, and
// others evenly between.
std::vector<const Snapshot*> SampleOfMain(const TableMetadata& table, std::size_t count);

// When the oldest remaining snapshot of each schema was made.
std::map<SchemaId, Timestamp> FirstUsesOfSchemas(const TableMetadata& table);

}  // namespace tarn::iceberg
