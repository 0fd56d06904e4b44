#include "iceberg/json/sort_order.h"

#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "iceberg/json/reading.h"

namespace tarn::iceberg {
namespace {

constexpr auto kDirections = std::to_array<std::string_view>({"asc", "desc"});
constexpr auto kNullOrders = std::to_array<std::string_view>({"nulls-first", "nulls-last"});

Result<SortField> ReadSortField(JsonObject json) {
  SortField field;
  field.transform = TARN_TRY(json.Required<std::string>("transform").and_then(ParseTransform));
  field.source_id = TARN_TRY(ReadId<FieldId>(json, "source-id"));
  field.direction = TARN_TRY(ReadEnum<SortDirection>(json, "direction", kDirections));
  field.null_order = TARN_TRY(ReadEnum<NullOrder>(json, "null-order", kNullOrders));
  field.unknown =
      TARN_TRY(ReadUnknown(json, {"transform", "source-id", "direction", "null-order"}));
  return field;
}

}  // namespace

Result<SortOrder> ReadSortOrder(JsonObject json) {
  SortOrder order;
  order.id = TARN_TRY(ReadId<SortOrderId>(json, "order-id"));
  order.fields = TARN_TRY(ReadObjects(json, "fields", ReadSortField));
  order.unknown = TARN_TRY(ReadUnknown(json, {"order-id", "fields"}));
  if (order.fields.empty() != (order.id == kUnsortedOrderId)) {
    return Invalid("Invalid sort order {}: the unsorted order, and no other, has id 0", order.id);
  }
  return order;
}

void Write(JsonWriter& out, const SortField& field) {
  out.BeginObject();
  out.Member("transform", ToString(field.transform));
  out.Member("source-id", field.source_id);
  out.Member("direction", kDirections.at(std::to_underlying(field.direction)));
  out.Member("null-order", kNullOrders.at(std::to_underlying(field.null_order)));
  out.EndObject(field.unknown);
}

void Write(JsonWriter& out, const SortOrder& order) {
  out.BeginObject();
  out.Member("order-id", order.id);
  out.Member("fields", order.fields);
  out.EndObject(order.unknown);
}

}  // namespace tarn::iceberg
