#include "query/rows/projection.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include <fmt/ranges.h>

#include "query/rows/sql_values.h"

namespace tarn::query {
namespace {

using iceberg::Field;
using iceberg::NestedType;
using iceberg::PrimitiveType;

std::string NullOf(const Field& field) {
  return "NULL::" + RelationType(bigquery::ToColumn(field));
}

std::unexpected<Error> Mismatch(const Field& field, const StoredColumn& stored) {
  return Invalid("Column {} has the type {}, but a file of the table stores it as {}", field.name,
                 ToString(field.type), stored.type.empty() ? "another nested type" : stored.type);
}

// Whether a field of `kind` can have been written as DuckDB's type `stored`, before any promotion.
bool CanHold(PrimitiveType::Kind kind, std::string_view stored) {
  using enum PrimitiveType::Kind;
  // clang-format off
  switch (kind) {
    case kBoolean:       return stored == "BOOLEAN";
    case kInt:
    case kLong:          return stored.ends_with("INT") || stored.ends_with("INTEGER");
    case kFloat:
    case kDouble:        return stored == "FLOAT" || stored == "DOUBLE";
    case kDecimal:       return stored.starts_with("DECIMAL");
    case kDate:          return stored == "DATE";
    case kTime:          return stored.starts_with("TIME") && !stored.starts_with("TIMESTAMP");
    case kTimestamp:
    case kTimestampNs:
    case kTimestampTz:
    case kTimestampTzNs: return stored.starts_with("TIMESTAMP") || stored == "DATE";
    case kString:        return stored == "VARCHAR" || stored == "BLOB" || stored == "JSON";
    case kUuid:
    case kFixed:
    case kBinary:        return stored == "VARCHAR" || stored == "BLOB" || stored == "UUID";
    case kUnknown:
    case kVariant:
    case kGeometry:
    case kGeography:     return false;
  }
  // clang-format on
  std::unreachable();
}

Result<std::string> ConvertPrimitive(const Field& field, const StoredColumn& stored,
                                     std::string sql) {
  using enum PrimitiveType::Kind;
  const PrimitiveType::Kind kind = std::get<PrimitiveType>(field.type).kind;
  if (kind == kUnknown || stored.type == "\"NULL\"") return NullOf(field);
  if (kind == kVariant || kind == kGeometry || kind == kGeography) {
    return Fail(ErrorCode::kUnsupported, "Column {}: Tarn's SQL cannot read the type {}",
                field.name, ToString(field.type));
  }
  if (!CanHold(kind, stored.type)) return Mismatch(field, stored);
  const std::string shown = RelationType(bigquery::ToColumn({.type = field.type}));
  if (stored.type == "BLOB" && shown == "VARCHAR") return fmt::format("decode({})", sql);
  if (stored.type == "UUID") return fmt::format("unhex(replace({}::VARCHAR, '-', ''))", sql);
  if (stored.type == "VARCHAR" && shown == "BLOB") {
    if (kind == kUuid) return fmt::format("unhex(replace({}, '-', ''))", sql);
    return fmt::format("encode({})", sql);
  }
  if (stored.type == "TIMESTAMP_NS") {
    // DuckDB's cast would round to the nearest.
    sql = fmt::format(
        "make_timestamp((epoch_ns({0}) // 1000) - (epoch_ns({0}) % 1000 < 0)::BIGINT)", sql);
  }
  return fmt::format("{}::{}", sql, shown);
}

}  // namespace

Result<std::string> Projection::Shown(const Field& field) const {
  Member member = TARN_TRY(Resolve(root_, field));
  return member.place ? Convert(*member.place, field) : std::move(member.constant);
}

Result<std::string> Projection::Key(std::span<const Field* const> path, bool must_be_stored) const {
  const Field& leaf = *path.back();
  const PrimitiveType::Kind kind = std::get<PrimitiveType>(leaf.type).kind;
  if (kind == PrimitiveType::Kind::kTimestampNs || kind == PrimitiveType::Kind::kTimestampTzNs) {
    return Fail(ErrorCode::kUnsupported,
                "Tarn's SQL cannot apply equality deletes on {}, which has nanoseconds", leaf.name);
  }
  Place place = root_;
  for (const Field* field : path) {
    if (place.column->kind != StoredColumn::Kind::kStruct) return Mismatch(leaf, *place.column);
    Member member = TARN_TRY(Resolve(place, *field));
    if (!member.place && must_be_stored) return Invalid("A delete file lacks {}", leaf.name);
    if (!member.place) return field == &leaf ? std::move(member.constant) : NullOf(leaf);
    place = *std::move(member.place);
  }
  return Convert(place, leaf);
}

Result<std::optional<Projection::Place>> Projection::Locate(const Place& parent,
                                                            const Field& field) const {
  const std::vector<StoredColumn>& columns = parent.column->fields;
  auto found = std::ranges::find(columns, field.id, &StoredColumn::id);
  if (found == columns.end()) {
    found = std::ranges::find_if(columns, [&](const StoredColumn& column) {
      const MappedField* mapped = column.id ? nullptr : FindMapped(parent.mapping, column.name);
      return mapped != nullptr && mapped->id == field.id;
    });
  }
  if (found == columns.end()) {
    const auto has_id = [](const StoredColumn& column) { return column.id.has_value(); };
    if (has_mapping_ || std::ranges::any_of(columns, has_id)) return std::nullopt;
    return Invalid(
        "Cannot find column {}: a file has no field ids, and the table has no name mapping",
        field.name);
  }
  const auto index = found - columns.begin();
  return Place{.column = &*found,
               .mapping = FindMapped(parent.mapping, found->name),
               .sql = parent.sql.empty()
                          ? fmt::format("d{}", index)
                          : fmt::format("struct_extract_at({}, {})", parent.sql, index + 1),
               .lambdas = parent.lambdas,
               .by_name = !found->id};
}

Result<Projection::Member> Projection::Resolve(const Place& parent, const Field& field) const {
  std::optional<Place> place = TARN_TRY(Locate(parent, field));
  const auto* primitive = std::get_if<PrimitiveType>(&field.type);
  if (primitive != nullptr && (!place || place->by_name)) {
    std::optional<std::string> value = TARN_TRY(partition_values_(field));
    if (value) return Member{.constant = *std::move(value)};
  }
  if (place) return Member{.place = std::move(place)};
  if (primitive != nullptr && field.initial_default) {
    const iceberg::Value value = TARN_TRY(FromSingleValue(*primitive, *field.initial_default));
    return Member{.constant = SqlConstant(*primitive, value)};
  }
  if (field.required) return Invalid("A file of the table lacks the required {}", field.name);
  return Member{.constant = NullOf(field)};
}

Result<std::string> Projection::Convert(const Place& place, const Field& field) const {
  using enum StoredColumn::Kind;
  const auto* nested = std::get_if<NestedType>(&field.type);
  if (nested == nullptr) return ConvertPrimitive(field, *place.column, place.sql);
  const StoredColumn::Kind stored = place.column->kind;
  if (nested->kind == NestedType::Kind::kStruct && stored == kStruct) {
    return ConvertStruct(place, *nested);
  }
  if (nested->kind == NestedType::Kind::kList && stored == kList) {
    return ConvertList(place, nested->fields.front());
  }
  if (nested->kind == NestedType::Kind::kMap && stored == kMap) return ConvertMap(place, *nested);
  return Mismatch(field, *place.column);
}

Result<std::string> Projection::ConvertStruct(const Place& place, const NestedType& type) const {
  std::vector<std::string> fields;
  for (const Field& field : type.fields) {
    Member member = TARN_TRY(Resolve(place, field));
    if (member.place) member.constant = TARN_TRY(Convert(*member.place, field));
    fields.push_back(fmt::format("f{}: {}", fields.size(), member.constant));
  }
  if (fields.empty()) fields.emplace_back("f0: NULL::BOOLEAN");
  return fmt::format("CASE WHEN {} IS NOT NULL THEN {{{}}} END", place.sql,
                     fmt::join(fields, ", "));
}

Result<std::string> Projection::ConvertList(const Place& place, const Field& element) const {
  const Place item{.column = &place.column->fields.front(),
                   .mapping = FindMapped(place.mapping, "element"),
                   .sql = fmt::format("e{}", place.lambdas),
                   .lambdas = place.lambdas + 1};
  std::string sql = TARN_TRY(Convert(item, element));
  if (IsCollection(element)) sql = fmt::format("{{f0: {}}}", sql);
  return fmt::format("list_transform({}, lambda {}: {})", place.sql, item.sql, sql);
}

Result<std::string> Projection::ConvertMap(const Place& place, const NestedType& type) const {
  std::vector<std::string> halves;
  for (const std::size_t i : {0, 1}) {
    const Place half{.column = &place.column->fields[i],
                     .mapping = FindMapped(place.mapping, i == 0 ? "key" : "value"),
                     .sql = fmt::format("struct_extract_at(e{}, {})", place.lambdas, i + 1),
                     .lambdas = place.lambdas + 1};
    halves.push_back(TARN_TRY(Convert(half, type.fields[i])));
  }
  return fmt::format("list_transform(map_entries({}), lambda e{}: {{f0: {}, f1: {}}})", place.sql,
                     place.lambdas, halves[0], halves[1]);
}

}  // namespace tarn::query
