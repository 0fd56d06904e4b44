#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "base/result.h"
#include "iceberg/ids.h"
#include "iceberg/primitive_type.h"
#include "iceberg/single_value.h"
#include "iceberg/unknown_fields.h"

namespace tarn::iceberg {

// How many structs, lists and maps may enclose one another in a column.
constexpr int kMaxTypeDepth = 100;

struct Field;

// A list has the one field `element`; a map has the fields `key`, which is required, and `value`.
struct NestedType {
  enum class Kind : std::uint8_t { kStruct, kList, kMap };

  Kind kind = Kind::kStruct;
  std::vector<Field> fields;
  UnknownFields unknown;
};

using Type = std::variant<PrimitiveType, NestedType>;

struct Field {
  FieldId id{};
  std::string name;
  Type type;
  bool required = false;
  std::optional<std::string> doc;
  std::optional<SingleValue> initial_default;  // As Normalize returns it.
  std::optional<SingleValue> write_default;    // As Normalize returns it.
  UnknownFields unknown;
};

// Plain data, which may be invalid: building a SchemaIndex checks it.
struct Schema {
  SchemaId id{};
  std::vector<Field> fields;
  std::set<FieldId> identifier_field_ids;
  UnknownFields unknown;
};

// A primitive's name, or `struct`, `list` or `map`.
std::string ToString(const Type& type);

// As the specification means it, which leaves out variant.
bool IsPrimitive(const Type& type);

// Whether it is a list or a map.
bool IsCollection(const Field& field);

// Empty for a primitive.
std::span<const Field> Children(const Type& type);

// At any depth; null if there is none.
const Field* FindField(std::span<const Field> fields, FieldId id);

// Equal for schemas that differ only in id.
std::string Signature(const Schema& schema);

// Refuses types and defaults that came after `format_version`.
Status CheckFormatVersion(const Schema& schema, int format_version);

// Numbers the fields of a valid schema from 1, siblings before children. Returns each old id's new
// one.
std::map<FieldId, FieldId> AssignFreshIds(Schema& schema);

}  // namespace tarn::iceberg
