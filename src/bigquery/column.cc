#include "bigquery/column.h"

#include <array>
#include <ranges>
#include <utility>

#include "bigquery/declaration.h"
#include "iceberg/spelling.h"

namespace tarn::bigquery {
namespace {

using iceberg::Field;
using iceberg::NestedType;
using iceberg::PrimitiveType;

constexpr auto kTypeNames = std::to_array<std::string_view>(
    {"BOOLEAN", "INTEGER", "FLOAT", "NUMERIC", "BIGNUMERIC", "STRING", "BYTES", "DATE", "TIME",
     "DATETIME", "TIMESTAMP", "JSON", "GEOGRAPHY", "INTERVAL", "RECORD"});
constexpr auto kTypeAliases = std::to_array<std::pair<std::string_view, Type>>({
    {"BOOL", Type::kBoolean},
    {"INT64", Type::kInteger},
    {"FLOAT64", Type::kFloat},
    {"DECIMAL", Type::kNumeric},
    {"BIGDECIMAL", Type::kBigNumeric},
    {"STRUCT", Type::kRecord},
});
constexpr auto kModeNames = std::to_array<std::string_view>({"NULLABLE", "REQUIRED", "REPEATED"});

constexpr std::int32_t kMaxDecimalPrecision = 38;

bool FitsNumeric(Digits digits) {
  return digits.scale <= kNumericDigits.scale &&
         digits.precision - digits.scale <= kNumericDigits.precision - kNumericDigits.scale;
}

Type TypeOfPrimitive(const PrimitiveType& type) {
  using enum PrimitiveType::Kind;
  // clang-format off
  switch (type.kind) {
    case kBoolean:       return Type::kBoolean;
    case kInt:
    case kLong:          return Type::kInteger;
    case kFloat:
    case kDouble:        return Type::kFloat;
    case kDecimal:       return FitsNumeric({.precision = type.precision, .scale = type.scale})
                                    ? Type::kNumeric : Type::kBigNumeric;
    case kDate:          return Type::kDate;
    case kTime:          return Type::kTime;
    case kTimestamp:
    case kTimestampNs:   return Type::kDatetime;
    case kTimestampTz:
    case kTimestampTzNs: return Type::kTimestamp;
    case kString:
    case kUnknown:       return Type::kString;
    case kUuid:
    case kFixed:
    case kBinary:
    case kGeometry:      return Type::kBytes;
    case kVariant:       return Type::kJson;
    case kGeography:     return Type::kGeography;
  }
  // clang-format on
  std::unreachable();
}

Result<PrimitiveType> DecimalOf(const Column& column) {
  const bool wide = column.type == Type::kBigNumeric;
  const Digits digits = DigitsOf(column);
  if (digits.precision > kMaxDecimalPrecision) {
    return Fail(ErrorCode::kUnsupported,
                "Column {}: an Iceberg decimal has at most {} digits, so give a precision and a "
                "scale within that",
                column.name, kMaxDecimalPrecision);
  }
  if (digits.precision < 1 || digits.scale < 0 || digits.scale > digits.precision ||
      (!wide && !FitsNumeric(digits))) {
    return Invalid("Column {}: {} cannot have precision {} and scale {}", column.name,
                   ToString(column.type), digits.precision, digits.scale);
  }
  return PrimitiveType{
      .kind = PrimitiveType::Kind::kDecimal, .precision = digits.precision, .scale = digits.scale};
}

Status RequireNestable(const Column& column) {
  if (column.type != Type::kJson) return {};
  return Fail(ErrorCode::kUnsupported, "Column {}: Tarn cannot keep JSON in an array or a record",
              column.name);
}

Result<iceberg::Type> ScalarOrStructOf(const Column& column, iceberg::FieldId& last_id) {
  using enum PrimitiveType::Kind;
  if (column.fields.empty() == (column.type == Type::kRecord)) {
    return Invalid("Column {}: a RECORD must have fields, and no other type can", column.name);
  }
  if (column.digits && column.type != Type::kNumeric && column.type != Type::kBigNumeric) {
    return Invalid("Column {}: {} has no precision", column.name, ToString(column.type));
  }
  if (column.max_length && (!HasLength(column.type) || *column.max_length < 1)) {
    return Invalid("Column {}: {} cannot have the maximum length {}", column.name,
                   ToString(column.type), *column.max_length);
  }
  // clang-format off
  switch (column.type) {
    case Type::kBoolean:    return PrimitiveType{.kind = kBoolean};
    case Type::kInteger:    return PrimitiveType{.kind = kLong};
    case Type::kFloat:      return PrimitiveType{.kind = kDouble};
    case Type::kNumeric:
    case Type::kBigNumeric: return DecimalOf(column);
    case Type::kJson:
    case Type::kString:     return PrimitiveType{.kind = kString};
    case Type::kBytes:      return PrimitiveType{.kind = kBinary};
    case Type::kDate:       return PrimitiveType{.kind = kDate};
    case Type::kTime:       return PrimitiveType{.kind = kTime};
    case Type::kDatetime:   return PrimitiveType{.kind = kTimestamp};
    case Type::kTimestamp:  return PrimitiveType{.kind = kTimestampTz};
    case Type::kInterval:
    case Type::kGeography:  return Fail(ErrorCode::kUnsupported, "Column {}: Tarn cannot create {} columns",
                                        column.name, ToString(column.type));
    case Type::kRecord:     break;
  }
  // clang-format on
  NestedType record;
  for (const Column& child : column.fields) {
    TARN_TRY(RequireNestable(child));
    Field field = TARN_TRY(ToField(child, last_id));
    record.fields.push_back(std::move(field));
  }
  return record;
}

}  // namespace

std::string_view ToString(Type type) { return kTypeNames.at(std::to_underlying(type)); }
std::string_view ToString(Mode mode) { return kModeNames.at(std::to_underlying(mode)); }

Result<Type> ParseType(std::string_view text) {
  if (const auto type = iceberg::FindByName<Type>(kTypeNames, text)) return *type;
  for (const auto& [alias, type] : kTypeAliases) {
    if (EqualsIgnoringAsciiCase(alias, text)) return type;
  }
  return Fail(ErrorCode::kUnsupported, "Tarn has no column type `{}`", text);
}

Result<Mode> ParseMode(std::string_view text) {
  if (const auto mode = iceberg::FindByName<Mode>(kModeNames, text)) return *mode;
  return Invalid("A column's mode is NULLABLE, REQUIRED or REPEATED, not `{}`", text);
}

Column ToColumn(const Field& field) {
  Column column{.type = Type::kRecord, .mode = field.required ? Mode::kRequired : Mode::kNullable};
  if (const auto* primitive = std::get_if<PrimitiveType>(&field.type)) {
    column.type = TypeOfPrimitive(*primitive);
    const Digits digits{.precision = primitive->precision, .scale = primitive->scale};
    if (primitive->kind == PrimitiveType::Kind::kDecimal && digits != kNumericDigits) {
      column.digits = digits;
    }
  } else {
    const auto& nested = std::get<NestedType>(field.type);
    column.fields = ToColumns(nested.fields);
    if (nested.kind == NestedType::Kind::kList && column.fields.front().mode != Mode::kRepeated) {
      Column element = std::move(column.fields.front());
      column = std::move(element);
    }
    if (nested.kind != NestedType::Kind::kStruct) column.mode = Mode::kRepeated;
  }
  column.name = field.name;
  ReadDeclaration(field, column);
  return column;
}

std::vector<Column> ToColumns(std::span<const Field> fields) {
  return fields | std::views::transform(ToColumn) | std::ranges::to<std::vector>();
}

Result<Field> ToField(const Column& column, iceberg::FieldId& last_id) {
  Field field{
      .id = NextFieldId(last_id), .name = column.name, .required = column.mode == Mode::kRequired};
  field.type = TARN_TRY(ScalarOrStructOf(column, last_id));
  if (column.mode == Mode::kRepeated) {
    TARN_TRY(RequireNestable(column));
    // BigQuery stores no null element, but Spark could not write to a list that forbade them.
    NestedType list{.kind = NestedType::Kind::kList};
    list.fields.push_back(
        {.id = NextFieldId(last_id), .name = "element", .type = std::move(field.type)});
    field.type = std::move(list);
  }
  TARN_TRY(Declare(field, column));
  return field;
}

}  // namespace tarn::bigquery
