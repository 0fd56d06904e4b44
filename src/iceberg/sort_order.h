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

// The id of the order without fields, and of no other.
constexpr SortOrderId kUnsortedOrderId{0};

enum class SortDirection : std::uint8_t { kAscending, kDescending };
enum class NullOrder : std::uint8_t { kNullsFirst, kNullsLast };

struct SortField {
  FieldId source_id{};
  Transform transform;
  SortDirection direction = SortDirection::kAscending;
  NullOrder null_order = NullOrder::kNullsFirst;
  UnknownFields unknown;
};

struct SortOrder {
  SortOrderId id = kUnsortedOrderId;
  std::vector<SortField> fields;
  UnknownFields unknown;
};

// Equal for orders that differ only in id.
std::string Signature(const SortOrder& order);

// Whether new rows of `schema` can be sorted so.
Status CheckWritable(const SortOrder& order, const SchemaIndex& schema);

}  // namespace tarn::iceberg
