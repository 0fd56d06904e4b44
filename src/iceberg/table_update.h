#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "iceberg/table_metadata.h"
#include "iceberg/updates.h"

namespace tarn::iceberg {

struct SetCurrentSchema {
  SchemaId id{};
};

struct RemoveSchemas {
  std::vector<SchemaId> ids;
};

struct AddSpec {
  PartitionSpec spec;
};

struct SetDefaultSpec {
  SpecId id{};
};

struct RemovePartitionSpecs {
  std::vector<SpecId> ids;
};

struct AddSortOrder {
  SortOrder order;
};

struct SetDefaultSortOrder {
  SortOrderId id{};
};

struct AddSnapshot {
  std::shared_ptr<const Snapshot> snapshot;
};

struct RemoveSnapshots {
  std::vector<SnapshotId> ids;
};

struct SetSnapshotRef {
  std::string name;
  SnapshotRef ref;
};

struct RemoveSnapshotRef {
  std::string name;
};

struct SetStatistics {
  StatisticsFile file;
};

struct RemoveStatistics {
  SnapshotId snapshot_id{};
};

struct SetPartitionStatistics {
  StatisticsFile file;
};

struct RemovePartitionStatistics {
  SnapshotId snapshot_id{};
};

struct AddEncryptionKey {
  EncryptionKey key;
};

struct RemoveEncryptionKey {
  std::string id;
};

using TableUpdate =
    std::variant<AssignUuid, UpgradeFormatVersion, SetLocation, SetProperties, RemoveProperties,
                 AddSchema, SetCurrentSchema, RemoveSchemas, AddSpec, SetDefaultSpec,
                 RemovePartitionSpecs, AddSortOrder, SetDefaultSortOrder, AddSnapshot,
                 RemoveSnapshots, SetSnapshotRef, RemoveSnapshotRef, SetStatistics,
                 RemoveStatistics, SetPartitionStatistics, RemovePartitionStatistics,
                 AddEncryptionKey, RemoveEncryptionKey>;

}  // namespace tarn::iceberg
