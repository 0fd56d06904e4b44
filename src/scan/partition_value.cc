#include "scan/partition_value.h"

#include <cmath>
#include <numbers>
#include <ranges>
#include <span>

#include "base/uuid.h"

namespace tarn::scan {
namespace {

using iceberg::PrimitiveType;
using iceberg::Value;

std::size_t DecimalBytes(std::int32_t precision) {
  const double bits = (precision * std::numbers::ln10 / std::numbers::ln2) + 1;
  return static_cast<std::size_t>(std::ceil(bits / 8));
}

const PrimitiveType* FindPrimitive(std::span<const iceberg::Field> fields, iceberg::FieldId id) {
  const iceberg::Field* field = FindField(fields, id);
  return field != nullptr ? std::get_if<PrimitiveType>(&field->type) : nullptr;
}

}  // namespace

Result<Value> FromPartitionValue(const PrimitiveType& type, const iceberg::PartitionValue& value) {
  using enum PrimitiveType::Kind;
  const auto is = [&](std::initializer_list<PrimitiveType::Kind> kinds) {
    return std::ranges::contains(kinds, type.kind);
  };
  if (std::holds_alternative<std::monostate>(value)) return Value();
  if (const auto* flag = std::get_if<bool>(&value); flag != nullptr && is({kBoolean})) return *flag;
  if (const auto* narrow = std::get_if<std::int32_t>(&value)) {
    if (is({kInt, kLong, kDate})) return std::int64_t{*narrow};
    // A date, since promoted.
    if (is({kTimestamp, kTimestampNs})) {
      return DecodeBound(type, iceberg::EncodeBound({.kind = kDate}, std::int64_t{*narrow}));
    }
  }
  if (const auto* wide = std::get_if<std::int64_t>(&value);
      wide != nullptr &&
      is({kInt, kLong, kDate, kTime, kTimestamp, kTimestampTz, kTimestampNs, kTimestampTzNs})) {
    return *wide;
  }
  if (is({kFloat, kDouble})) {
    if (const auto* real = std::get_if<float>(&value)) return double{*real};
    if (const auto* real = std::get_if<double>(&value)) return *real;
  }
  if (const auto* bytes = std::get_if<std::string>(&value)) {
    if (is({kUuid}) && IsUuid(*bytes)) return FromSingleValue(type, *bytes);
    if (is({kString, kUuid, kFixed, kBinary, kDecimal})) return DecodeBound(type, *bytes);
  }
  return Invalid("A manifest has a partition value that is not of the type {}", ToString(type));
}

iceberg::PartitionValue ToPartitionValue(const PrimitiveType& type, const Value& value) {
  using enum PrimitiveType::Kind;
  if (iceberg::IsNull(value)) return {};
  if (const auto* flag = std::get_if<bool>(&value)) return *flag;
  if (const auto* integer = std::get_if<std::int64_t>(&value)) {
    if (type.kind == kInt || type.kind == kDate) return static_cast<std::int32_t>(*integer);
    return *integer;
  }
  if (const auto* real = std::get_if<double>(&value)) {
    if (type.kind == kFloat) return static_cast<float>(*real);
    return *real;
  }
  std::string bytes = EncodeBound(type, value);
  if (const auto* unscaled = std::get_if<iceberg::Int128>(&value)) {
    const std::size_t size = std::max(DecimalBytes(type.precision), bytes.size());
    bytes.insert(0, size - bytes.size(), *unscaled < 0 ? '\xff' : '\0');
  }
  return bytes;
}

const PrimitiveType* FindColumnType(const iceberg::Schema& schema, iceberg::FieldId id) {
  return FindPrimitive(schema.fields, id);
}

const PrimitiveType* FindColumnType(const iceberg::TableMetadata& table, iceberg::FieldId id) {
  if (const PrimitiveType* type = FindPrimitive(CurrentSchema(table).fields, id)) return type;
  for (const auto& schema : std::views::reverse(table.schemas)) {
    if (const PrimitiveType* type = FindPrimitive(schema->fields, id)) return type;
  }
  return nullptr;
}

}  // namespace tarn::scan
