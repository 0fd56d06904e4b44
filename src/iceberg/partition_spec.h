#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/result.h"
#include "iceberg/ids.h"
#include "iceberg/schema_index.h"
#include "iceberg/transform.h"
#include "iceberg/unknown_fields.h"

namespace tarn::iceberg {

constexpr std::int32_t kFirstPartitionFieldId = 1000;

struct PartitionField {
  FieldId source_id{};
  FieldId id{};
  std::string name;
  Transform transform;
  UnknownFields unknown;
};

// Without fields, a table is unpartitioned.
struct PartitionSpec {
  SpecId id{};
  std::vector<PartitionField> fields;
  UnknownFields unknown;
};

// Equal for specs that differ only in their own id and those of their fields.
std::string Signature(const PartitionSpec& spec);

// At least one less than kFirstPartitionFieldId.
FieldId HighestFieldId(const PartitionSpec& spec);

// Numbers the fields in order from kFirstPartitionFieldId.
void AssignFreshIds(PartitionSpec& spec);

// Refuses repeated field ids and, in format version 1, any but those of AssignFreshIds.
Status CheckFieldIds(const PartitionSpec& spec, int format_version);

// What every spec of a table owes its current schema, though source columns may have been dropped.
Status CheckReadable(const PartitionSpec& spec, const SchemaIndex& schema);

// That, and what it takes to partition new rows of `schema`.
Status CheckWritable(const PartitionSpec& spec, const SchemaIndex& schema);

}  // namespace tarn::iceberg
