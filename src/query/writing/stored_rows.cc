#include "query/writing/stored_rows.h"

#include <algorithm>
#include <functional>
#include <ranges>

#include <fmt/ranges.h>

#include "base/text.h"
#include "bigquery/column.h"
#include "iceberg/row_lineage.h"
#include "query/engine/engine.h"
#include "query/rows/sql_values.h"

namespace tarn::query {
namespace {

using iceberg::Field;
using iceberg::NestedType;
using iceberg::PrimitiveType;

// No file has a column for it.
bool IsAlwaysNull(const Field& field) {
  const auto* primitive = std::get_if<PrimitiveType>(&field.type);
  return primitive != nullptr && primitive->kind == PrimitiveType::Kind::kUnknown;
}

// Empty for those that DuckDB cannot write as Iceberg's readers expect them.
std::string StoredType(const PrimitiveType& type) {
  using enum PrimitiveType::Kind;
  // clang-format off
  switch (type.kind) {
    case kBoolean:       return "BOOLEAN";
    case kInt:           return "INTEGER";
    case kLong:          return "BIGINT";
    case kFloat:         return "FLOAT";
    case kDouble:        return "DOUBLE";
    case kDecimal:       return fmt::format("DECIMAL({}, {})", type.precision, type.scale);
    case kDate:          return "DATE";
    case kTime:          return "TIME";
    case kTimestamp:     return "TIMESTAMP";
    case kTimestampTz:   return "TIMESTAMPTZ";
    case kTimestampNs:   return "TIMESTAMP_NS";
    case kString:        return "VARCHAR";
    case kUuid:          return "UUID";
    case kBinary:        return "BLOB";
    case kFixed:
    case kTimestampTzNs:
    case kUnknown:
    case kVariant:
    case kGeometry:
    case kGeography:     return "";
  }
  // clang-format on
  std::unreachable();
}

// A value on its way to a field.
struct Incoming {
  std::string sql;
  std::string path;  // For messages.
  int lambdas = 0;
};

std::string Unless(std::string_view fault, std::string_view message, std::string_view value) {
  return fmt::format("CASE WHEN {} THEN error({}) ELSE {} END", fault, message, value);
}

class Converter {
 public:
  explicit Converter(RowOrigin origin) : origin_(origin) {}

  Result<std::string> Convert(const Field& field, const Incoming& in) const {
    const auto* nested = std::get_if<NestedType>(&field.type);
    if (nested != nullptr && nested->kind != NestedType::Kind::kStruct) {
      const bool fills = field.required || origin_ == RowOrigin::kNew;
      return Collection(
          *nested, {fills ? fmt::format("coalesce({}, [])", in.sql) : in.sql, in.path, in.lambdas});
    }
    std::string sql =
        TARN_TRY(nested != nullptr ? Struct(*nested, in)
                                   : Primitive(std::get<PrimitiveType>(field.type), in));
    if (!field.required) return sql;
    return Unless(in.sql + " IS NULL",
                  SqlString(fmt::format("Required field {} cannot be null", in.path)), sql);
  }

 private:
  Result<std::string> Primitive(const PrimitiveType& type, const Incoming& in) const {
    using enum PrimitiveType::Kind;
    const std::string stored = StoredType(type);
    if (stored.empty()) {
      return Fail(ErrorCode::kUnsupported, "Column {}: Tarn's SQL cannot write the type {}",
                  in.path, ToString(type));
    }
    if (type.kind == kTimestampNs && origin_ == RowOrigin::kTable) {
      return Fail(ErrorCode::kUnsupported,
                  "Column {}: Tarn's SQL cannot rewrite rows with nanoseconds, which it would lose",
                  in.path);
    }
    std::string fault;
    if (type.kind == kUuid) {
      fault = fmt::format("octet_length({}::BLOB) <> 16", in.sql);
    } else if (type.kind == kInt || type.kind == kFloat || type.kind == kDecimal) {
      fault = fmt::format("{0} IS NOT NULL AND TRY_CAST({0} AS {1}) IS NULL", in.sql, stored);
    }
    std::string cast = fmt::format("CAST({} AS {})", in.sql, stored);
    if (fault.empty()) return cast;
    const std::string message =
        fmt::format("{} || {}::VARCHAR",
                    SqlString(fmt::format("Field {}, of type {}, cannot hold the value ", in.path,
                                          ToString(type))),
                    in.sql);
    return Unless(fault, message, cast);
  }

  Result<std::string> Member(const Field& field, std::size_t index, const Incoming& parent) const {
    return Convert(field, {fmt::format("struct_extract_at({}, {})", parent.sql, index + 1),
                           parent.path + "." + field.name, parent.lambdas});
  }

  Result<std::string> Struct(const NestedType& type, const Incoming& in) const {
    if (type.fields.empty()) {
      return Fail(ErrorCode::kUnsupported, "Column {}: Parquet has no empty struct", in.path);
    }
    std::vector<std::string> members;
    for (const Field& field : type.fields) {
      const std::string value = TARN_TRY(Member(field, members.size(), in));
      members.push_back(fmt::format("{}: {}", SqlString(field.name), value));
    }
    return fmt::format("CASE WHEN {} IS NOT NULL THEN {{{}}} END", in.sql,
                       fmt::join(members, ", "));
  }

  Result<std::string> Collection(const NestedType& type, const Incoming& in) const {
    const Incoming item{fmt::format("w{}", in.lambdas), in.path, in.lambdas + 1};
    const Field& first = type.fields.front();
    const bool is_map = type.kind == NestedType::Kind::kMap;
    const bool is_wrapped = bigquery::ToColumn(first).mode == bigquery::Mode::kRepeated;
    std::string sql =
        TARN_TRY(is_map || is_wrapped ? Member(first, 0, item) : Convert(first, item));
    if (is_map) {
      const std::string value = TARN_TRY(Member(type.fields.back(), 1, item));
      sql = fmt::format("{{'key': {}, 'value': {}}}", sql, value);
    }
    if (origin_ == RowOrigin::kNew) {
      sql = Unless(item.sql + " IS NULL",
                   SqlString("Array cannot have a null element; error in writing field " + in.path),
                   sql);
    }
    sql = fmt::format("list_transform({}, lambda {}: {})", in.sql, item.sql, sql);
    return is_map ? fmt::format("map_from_entries({})", sql) : sql;
  }

  RowOrigin origin_;
};

// A list's and a map's fields have the names that DuckDB gives them.
std::string IdsOf(std::span<const Field> fields) {
  std::vector<std::string> ids;
  for (const Field& field : fields | std::views::filter(std::not_fn(IsAlwaysNull))) {
    const std::span<const Field> children = Children(field.type);
    ids.push_back(children.empty() ? fmt::format("{}: {}", SqlString(field.name), field.id)
                                   : fmt::format("{}: {{__duckdb_field_id: {}, {}}}",
                                                 SqlString(field.name), field.id, IdsOf(children)));
  }
  return fmt::to_string(fmt::join(ids, ", "));
}

std::string FindInStructs(const Field& field, std::string sql, iceberg::FieldId id) {
  if (field.id == id) return sql;
  const auto* nested = std::get_if<NestedType>(&field.type);
  if (nested == nullptr || nested->kind != NestedType::Kind::kStruct) return "";
  for (const auto& [index, child] : std::views::enumerate(nested->fields)) {
    std::string found =
        FindInStructs(child, fmt::format("struct_extract_at({}, {})", sql, index + 1), id);
    if (!found.empty()) return found;
  }
  return "";
}

}  // namespace

iceberg::Schema WithLineage(iceberg::Schema schema) {
  for (Field& field : iceberg::LineageFields()) {
    // Readers go by id, and a table may have a column of that name.
    const auto has_name = [&](const Field& other) { return FoldCase(other.name) == field.name; };
    while (std::ranges::any_of(schema.fields, has_name)) field.name += '_';
    schema.fields.push_back(std::move(field));
  }
  return schema;
}

Result<std::string> StoredRowsSql(const iceberg::Schema& schema, std::string_view select,
                                  RowOrigin origin, std::size_t first) {
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  std::vector<std::string> conditions = {"true"};
  for (const Field& field : schema.fields) {
    const std::size_t index = inputs.size();
    const std::string input = fmt::format("i{}", index);
    // A bare NULL has no fields or elements to take.
    const bool is_nested = std::holds_alternative<NestedType>(field.type);
    inputs.push_back(fmt::format("c{}{} AS {}", first + index,
                                 is_nested ? "::" + RelationType(bigquery::ToColumn(field)) : "",
                                 input));
    if (IsAlwaysNull(field)) {
      conditions.push_back(Unless(
          input + " IS NOT NULL",
          SqlString(fmt::format("Field {} has no type yet, so must be null", field.name)), "true"));
      outputs.push_back(fmt::format("NULL AS v{}", index));
      continue;
    }
    const std::string value = TARN_TRY(Converter(origin).Convert(field, {input, field.name}));
    outputs.push_back(fmt::format("{} AS v{}", value, index));
  }
  if (outputs.empty()) return Invalid("A table without columns cannot take rows");
  return fmt::format("SELECT {} FROM (SELECT {} FROM ({})) WHERE {}", fmt::join(outputs, ", "),
                     fmt::join(inputs, ", "), select, fmt::join(conditions, " AND "));
}

std::string NamedColumnsSql(const iceberg::Schema& schema) {
  std::vector<std::string> columns;
  for (const auto& [index, field] : std::views::enumerate(schema.fields)) {
    if (IsAlwaysNull(field)) continue;
    // Qualified, since a column may itself be called v0.
    columns.push_back(fmt::format("r.v{} AS {}", index, SqlName(field.name)));
  }
  return fmt::to_string(fmt::join(columns, ", "));
}

std::string FieldIdsSql(const iceberg::Schema& schema) {
  return fmt::format("FIELD_IDS {{{}}}", IdsOf(schema.fields));
}

std::string StoredFieldSql(const iceberg::Schema& schema, iceberg::FieldId id) {
  for (const auto& [index, field] : std::views::enumerate(schema.fields)) {
    std::string found = FindInStructs(field, fmt::format("r.v{}", index), id);
    if (!found.empty()) return found;
  }
  return "";
}

}  // namespace tarn::query
