#include "iceberg/table_validation.h"

#include <algorithm>
#include <vector>

#include "iceberg/by_id.h"
#include "iceberg/schema_index.h"

namespace tarn::iceberg {
namespace {

Status ValidateSnapshots(const TableMetadata& table) {
  for (const auto& snapshot : table.snapshots) {
    if (snapshot->sequence_number > table.last_sequence_number) {
      return Invalid(
          "Invalid snapshot with sequence number {} greater than last sequence number {}",
          snapshot->sequence_number, table.last_sequence_number);
    }
  }
  const std::vector<SnapshotId> ids = TARN_TRY(SortedIds(table.snapshots, "snapshot"));
  for (const auto& [name, ref] : table.refs) {
    TARN_TRY(CheckRetention(ref));
    if (!std::ranges::binary_search(ids, ref.snapshot_id)) {
      return Invalid("Snapshot {} for reference {} does not exist", ref.snapshot_id, name);
    }
  }
  return {};
}

template <class Entry>
Status ValidateLog(const std::vector<Entry>& log, Timestamp last_updated, std::string_view name) {
  Timestamp previous;
  for (const Entry& entry : log) {
    if (entry.timestamp < Timestamp() || previous - entry.timestamp > kMaxClockSkew) {
      return Invalid("Expected sorted {} entries, but {} follows {}", name,
                     ToMillis(entry.timestamp), ToMillis(previous));
    }
    previous = entry.timestamp;
  }
  if (last_updated < Timestamp() || previous - last_updated > kMaxClockSkew) {
    return Invalid("Invalid update timestamp {}: before the last {} entry at {}",
                   ToMillis(last_updated), name, ToMillis(previous));
  }
  return {};
}

}  // namespace

Status Validate(const TableMetadata& table) {
  TARN_TRY(ValidateIdentity(table));
  TARN_TRY(SortedIds(table.schemas, "schema"));
  TARN_TRY(SortedIds(table.specs, "partition spec"));
  TARN_TRY(SortedIds(table.sort_orders, "sort order"));
  for (const auto& schema : table.schemas) TARN_TRY(SchemaIndex::Build(*schema));
  TARN_TRY(ValidateLayout(table));
  TARN_TRY(ValidateSnapshots(table));
  TARN_TRY(ValidateLog(table.snapshot_log, table.last_updated, "snapshot-log"));
  return ValidateLog(table.metadata_log, table.last_updated, "metadata-log");
}

Status ValidateIdentity(const TableMetadata& table) {
  TARN_TRY(CheckSupported(table.format_version));
  if (table.format_version > 1 && table.uuid.empty()) {
    return Invalid("UUID is required in format v{}", table.format_version);
  }
  if (table.format_version == 1 && table.last_sequence_number != 0) {
    return Invalid("Sequence number must be 0 in v1: {}", table.last_sequence_number);
  }
  if (table.location.empty()) return Invalid("A table's location must not be empty");
  return {};
}

Status ValidateCurrentSchemaId(const TableMetadata& table) {
  if (FindById(table.schemas, table.current_schema_id) != nullptr) return {};
  return Invalid("Cannot find schema with current-schema-id={}", table.current_schema_id);
}

Status ValidateLayout(const TableMetadata& table) {
  TARN_TRY(ValidateCurrentSchemaId(table));
  const PartitionSpec* default_spec = FindById(table.specs, table.default_spec_id);
  if (default_spec == nullptr) {
    return Invalid("Cannot find partition spec with default-spec-id={}", table.default_spec_id);
  }
  const SortOrder* order = FindById(table.sort_orders, table.default_sort_order_id);
  if (order == nullptr) {
    return Invalid("Cannot find sort order with default-sort-order-id={}",
                   table.default_sort_order_id);
  }
  const SchemaIndex index = TARN_TRY(SchemaIndex::Build(CurrentSchema(table)));
  TARN_TRY(CheckWritable(*default_spec, index));
  for (const auto& spec : table.specs) TARN_TRY(CheckReadable(*spec, index));
  return CheckWritable(*order, index);
}

Status CheckSupported(int format_version) {
  if (format_version >= 1 && format_version <= kMaxFormatVersion) return {};
  return Invalid("Unsupported format version: v{} (supported: v1 to v{})", format_version,
                 kMaxFormatVersion);
}

std::string StripTrailingSlashes(std::string location) {
  while (location.ends_with('/') && !location.ends_with("://")) location.pop_back();
  return location;
}

}  // namespace tarn::iceberg
