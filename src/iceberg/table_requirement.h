#pragma once

#include <optional>
#include <string>
#include <variant>

#include "base/result.h"
#include "iceberg/table_metadata.h"

namespace tarn::iceberg {

struct AssertCreate {};

struct AssertTableUuid {
  std::string uuid;
};

struct AssertRefSnapshotId {
  std::string name;
  std::optional<SnapshotId> snapshot_id;  // Empty if the ref must not exist.
};

struct AssertLastAssignedFieldId {
  FieldId id{};
};

struct AssertCurrentSchemaId {
  SchemaId id{};
};

struct AssertLastAssignedPartitionId {
  FieldId id{};
};

struct AssertDefaultSpecId {
  SpecId id{};
};

struct AssertDefaultSortOrderId {
  SortOrderId id{};
};

using TableRequirement =
    std::variant<AssertCreate, AssertTableUuid, AssertRefSnapshotId, AssertLastAssignedFieldId,
                 AssertCurrentSchemaId, AssertLastAssignedPartitionId, AssertDefaultSpecId,
                 AssertDefaultSortOrderId>;

// Fails with kCommitConflict, in the words that Java's clients expect.
Status CheckRequirement(const TableRequirement& requirement, const TableMetadata& table);

}  // namespace tarn::iceberg
