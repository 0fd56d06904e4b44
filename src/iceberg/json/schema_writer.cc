#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "iceberg/json/schema.h"

namespace tarn::iceberg {

namespace {

void WriteDefault(JsonWriter& out, std::string_view key, const std::optional<SingleValue>& value) {
  if (!value) return;
  if (const auto* text = std::get_if<std::string>(&*value)) {
    out.Member(key, *text);
  } else {
    out.Key(key);
    out.Raw(ToString(*value));
  }
}

// A list's element, or a map's key or value.
void WritePart(JsonWriter& out, const Field& part) {
  out.Member(part.name + "-id", part.id);
  out.Member(part.name, part.type);
  if (part.name != "key") out.Member(part.name + "-required", part.required);
}

}  // namespace

void Write(JsonWriter& out, const Field& field) {
  out.BeginObject();
  out.Member("id", field.id);
  out.Member("name", field.name);
  out.Member("required", field.required);
  out.Member("type", field.type);
  out.Member("doc", field.doc);
  WriteDefault(out, "initial-default", field.initial_default);
  WriteDefault(out, "write-default", field.write_default);
  out.EndObject(field.unknown);
}

void Write(JsonWriter& out, const Type& type) {
  const auto* nested = std::get_if<NestedType>(&type);
  if (nested == nullptr) {
    Write(out, ToString(type));
    return;
  }
  out.BeginObject();
  out.Member("type", ToString(type));
  if (nested->kind == NestedType::Kind::kStruct) {
    out.Member("fields", nested->fields);
  } else {
    for (const Field& part : nested->fields) WritePart(out, part);
  }
  out.EndObject(nested->unknown);
}

void Write(JsonWriter& out, const Schema& schema) {
  out.BeginObject();
  out.Member("type", "struct");
  out.Member("schema-id", schema.id);
  if (!schema.identifier_field_ids.empty()) {
    out.Key("identifier-field-ids");
    out.Array(schema.identifier_field_ids);
  }
  out.Member("fields", schema.fields);
  out.EndObject(schema.unknown);
}

}  // namespace tarn::iceberg
