#include "iceberg/table_requirement.h"

#include <string_view>
#include <utility>

#include "base/text.h"

namespace tarn::iceberg {
namespace {

template <class... Args>
Status Failed(fmt::format_string<Args...> format, Args&&... args) {
  return Fail(ErrorCode::kCommitConflict, "Requirement failed: {}",
              fmt::format(format, std::forward<Args>(args)...));
}

template <class Id>
Status Unchanged(std::string_view what, Id expected, Id found) {
  if (expected == found) return {};
  return Failed("{} changed: expected id {} != {}", what, expected, found);
}

struct Checker {
  const TableMetadata& table;

  Status operator()(const AssertCreate& /*required*/) const {
    return Failed("table already exists");
  }

  Status operator()(const AssertTableUuid& required) const {
    if (EqualsIgnoringAsciiCase(required.uuid, table.uuid)) return {};
    return Failed("UUID does not match: expected {} != {}", table.uuid, required.uuid);
  }

  Status operator()(const AssertRefSnapshotId& required) const {
    const auto& [name, expected] = required;
    const auto found = table.refs.find(name);
    if (found == table.refs.end()) {
      if (!expected) return {};
      return Failed("branch or tag {} is missing, expected {}", name, *expected);
    }
    const SnapshotRef& ref = found->second;
    if (!expected) return Failed("{} {} was created concurrently", ToString(ref.kind), name);
    return Unchanged(fmt::format("{} {} has", ToString(ref.kind), name), *expected,
                     ref.snapshot_id);
  }

  Status operator()(const AssertLastAssignedFieldId& required) const {
    return Unchanged("last assigned field id", required.id, table.last_column_id);
  }

  Status operator()(const AssertCurrentSchemaId& required) const {
    return Unchanged("current schema", required.id, table.current_schema_id);
  }

  Status operator()(const AssertLastAssignedPartitionId& required) const {
    return Unchanged("last assigned partition id", required.id, table.last_partition_id);
  }

  Status operator()(const AssertDefaultSpecId& required) const {
    return Unchanged("default partition spec", required.id, table.default_spec_id);
  }

  Status operator()(const AssertDefaultSortOrderId& required) const {
    return Unchanged("default sort order", required.id, table.default_sort_order_id);
  }
};

}  // namespace

Status CheckRequirement(const TableRequirement& requirement, const TableMetadata& table) {
  return std::visit(Checker{table}, requirement);
}

}  // namespace tarn::iceberg
