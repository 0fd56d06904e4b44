#include "iceberg/sort_order.h"

#include "iceberg/signature.h"

namespace tarn::iceberg {

std::string Signature(const SortOrder& order) {
  std::string signature;
  for (const SortField& field : order.fields) {
    Sign(signature, field.source_id, ToString(field.transform), field.direction, field.null_order);
  }
  return signature;
}

Status CheckWritable(const SortOrder& order, const SchemaIndex& schema) {
  for (const SortField& field : order.fields) {
    const SchemaIndex::Entry* source = schema.Find(field.source_id);
    if (source == nullptr) {
      return Invalid("Cannot find source column {} for sort field", field.source_id);
    }
    if (!IsPrimitive(source->field->type)) {
      return Invalid("Cannot sort by non-primitive source field: {}", source->field->name);
    }
    TARN_TRY(CheckSourceType(field.transform, source->field->type));
  }
  return {};
}

}  // namespace tarn::iceberg
