#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "iceberg/json/reading.h"
#include "iceberg/json/schema.h"

namespace tarn::iceberg {
namespace {

using Kind = NestedType::Kind;

Result<Type> ReadType(JsonObject owner, std::string_view key, int depth);

std::optional<SingleValue> AsSingleValue(const boost::json::value& json) {
  if (json.is_bool()) return json.get_bool();
  if (json.is_int64()) return json.get_int64();
  if (json.is_double()) return json.get_double();
  if (json.is_string()) return std::string(json.get_string());
  return std::nullopt;
}

// The specification allows `{}` for a struct, but Java cannot load it.
Result<std::optional<SingleValue>> ReadDefault(JsonObject json, std::string_view key,
                                               const Field& field) {
  const boost::json::value* found = json.raw().if_contains(key);
  if (found == nullptr) return std::nullopt;
  const auto* type = std::get_if<PrimitiveType>(&field.type);
  const std::optional<SingleValue> value = AsSingleValue(*found);
  if (type == nullptr || !value) {
    return Invalid("Invalid {} for the {} field {}", key, ToString(field.type), field.name);
  }
  return Normalize(*type, *value).transform_error([&](const Error& error) {
    return Invalid("Invalid {} for {}: {}", key, field.name, error.message).error();
  });
}

Result<Field> ReadField(const boost::json::value& item, int depth) {
  const JsonObject json = TARN_TRY(FromJson<JsonObject>(item, "Each item of fields"));
  Field field;
  field.id = TARN_TRY(ReadId<FieldId>(json, "id"));
  field.name = TARN_TRY(json.Required<std::string>("name"));
  field.required = TARN_TRY(json.Required<bool>("required"));
  field.type = TARN_TRY(ReadType(json, "type", depth));
  field.doc = TARN_TRY(json.Optional<std::string>("doc"));
  field.initial_default = TARN_TRY(ReadDefault(json, "initial-default", field));
  field.write_default = TARN_TRY(ReadDefault(json, "write-default", field));
  field.unknown = TARN_TRY(ReadUnknown(
      json, {"id", "name", "required", "type", "doc", "initial-default", "write-default"}));
  return field;
}

Result<std::vector<Field>> ReadFields(JsonObject json, int depth) {
  const JsonArray items = TARN_TRY(json.Required<JsonArray>("fields"));
  return ReadEach(items, [&](const boost::json::value& item) { return ReadField(item, depth); });
}

// Reads a list's element, or a map's key or value.
Status AppendPart(NestedType& type, JsonObject json, const std::string& name, int depth) {
  Field& field = type.fields.emplace_back(Field{.name = name, .required = true});
  field.id = TARN_TRY(ReadId<FieldId>(json, name + "-id"));
  field.type = TARN_TRY(ReadType(json, name, depth));
  if (name != "key") field.required = TARN_TRY(json.Required<bool>(name + "-required"));
  return {};
}

Result<NestedType> ReadNestedType(JsonObject json, int depth) {
  if (depth > kMaxTypeDepth) return Invalid("Types are nested more than {} deep", kMaxTypeDepth);
  const std::string name = TARN_TRY(json.Required<std::string>("type"));
  NestedType type;
  if (name == "struct") {
    type.fields = TARN_TRY(ReadFields(json, depth));
    type.unknown = TARN_TRY(ReadUnknown(json, {"type", "fields"}));
  } else if (name == "list") {
    type.kind = Kind::kList;
    TARN_TRY(AppendPart(type, json, "element", depth));
    type.unknown =
        TARN_TRY(ReadUnknown(json, {"type", "element-id", "element", "element-required"}));
  } else if (name == "map") {
    type.kind = Kind::kMap;
    TARN_TRY(AppendPart(type, json, "key", depth));
    TARN_TRY(AppendPart(type, json, "value", depth));
    type.unknown = TARN_TRY(
        ReadUnknown(json, {"type", "key-id", "key", "value-id", "value", "value-required"}));
  } else {
    return Invalid("Cannot parse type: {} is not struct, list or map", name);
  }
  return type;
}

Result<Type> ReadType(JsonObject owner, std::string_view key, int depth) {
  const boost::json::value* json = owner.Find(key);
  if (json != nullptr && json->is_object()) {
    return ReadNestedType(JsonObject(json->get_object()), depth + 1);
  }
  return owner.Required<std::string>(key).and_then(ParsePrimitiveType);
}

}  // namespace

Result<Schema> ReadSchema(JsonObject json) {
  if (json.Required<std::string>("type") != "struct") {
    return Invalid("Cannot parse schema: its type must be \"struct\"");
  }
  Schema schema;
  schema.id = SchemaId{TARN_TRY(json.Or<std::int32_t>("schema-id"))};
  schema.fields = TARN_TRY(ReadFields(json, 0));
  const auto identifiers = TARN_TRY(json.Or<std::vector<std::int32_t>>("identifier-field-ids"));
  for (const std::int32_t id : identifiers) schema.identifier_field_ids.insert(FieldId{id});
  schema.unknown =
      TARN_TRY(ReadUnknown(json, {"type", "schema-id", "fields", "identifier-field-ids"}));
  return schema;
}

}  // namespace tarn::iceberg
