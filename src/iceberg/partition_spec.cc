#include "iceberg/partition_spec.h"

#include <algorithm>
#include <set>
#include <string_view>

#include "iceberg/signature.h"

namespace tarn::iceberg {
namespace {

Status CheckAgainstSource(const PartitionField& field, const SchemaIndex& schema) {
  const SchemaIndex::Entry* source = schema.Find(field.source_id);
  if (source == nullptr) return {};
  if (schema.FindId(field.name).value_or(field.source_id) != field.source_id) {
    return Invalid("Cannot name a partition field after a column other than its source: {}",
                   field.name);
  }
  return CheckSourceType(field.transform, source->field->type);
}

Status CheckSourceIsUsable(const PartitionField& field, const SchemaIndex& schema) {
  const SchemaIndex::Entry* source = schema.Find(field.source_id);
  if (source == nullptr) {
    return Invalid("Cannot find source column {} for partition field: {}", field.source_id,
                   field.name);
  }
  if (!IsPrimitive(source->field->type)) {
    return Invalid("Cannot partition by non-primitive source field: {}", source->field->name);
  }
  if (source->in_collection) {
    return Invalid("Cannot partition by a field inside a list or a map: {}", source->field->name);
  }
  return {};
}

}  // namespace

std::string Signature(const PartitionSpec& spec) {
  std::string signature;
  for (const PartitionField& field : spec.fields) {
    Sign(signature, field.source_id, ToString(field.transform), field.name);
  }
  return signature;
}

FieldId HighestFieldId(const PartitionSpec& spec) {
  FieldId highest{kFirstPartitionFieldId - 1};
  for (const PartitionField& field : spec.fields) highest = std::max(highest, field.id);
  return highest;
}

void AssignFreshIds(PartitionSpec& spec) {
  std::int32_t next = kFirstPartitionFieldId;
  for (PartitionField& field : spec.fields) field.id = FieldId{next++};
}

Status CheckFieldIds(const PartitionSpec& spec, int format_version) {
  std::set<FieldId> ids;
  std::int32_t next = kFirstPartitionFieldId;
  for (const PartitionField& field : spec.fields) {
    if (format_version == 1 && field.id != FieldId{next++}) {
      return Invalid("Spec does not use sequential IDs that are required in v1: {} has {}",
                     field.name, field.id);
    }
    if (!ids.insert(field.id).second) {
      return Invalid("Cannot use partition field id more than once: {}", field.id);
    }
  }
  return {};
}

Status CheckReadable(const PartitionSpec& spec, const SchemaIndex& schema) {
  std::set<std::string_view> names;
  for (const PartitionField& field : spec.fields) {
    if (field.name.empty()) return Invalid("Cannot use empty partition name");
    if (!names.insert(field.name).second) {
      return Invalid("Cannot use partition name more than once: {}", field.name);
    }
    TARN_TRY(CheckAgainstSource(field, schema));
  }
  return {};
}

Status CheckWritable(const PartitionSpec& spec, const SchemaIndex& schema) {
  for (const PartitionField& field : spec.fields) {
    // Format version 1 drops a partition field by making it void, and its source may then go too.
    if (field.transform.kind != Transform::Kind::kVoid)
      TARN_TRY(CheckSourceIsUsable(field, schema));
  }
  return CheckReadable(spec, schema);
}

}  // namespace tarn::iceberg
