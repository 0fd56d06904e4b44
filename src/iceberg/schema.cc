#include "iceberg/schema.h"

#include <ranges>
#include <utility>

#include "iceberg/signature.h"

namespace tarn::iceberg {
namespace {

constexpr int kInitialDefaultsSince = 3;

void SignDefault(std::string& signature, const std::optional<SingleValue>& value) {
  Sign(signature, value.has_value(), value ? ToString(*value) : "");
}

void SignFields(std::string& signature, std::span<const Field> fields) {
  Sign(signature, fields.size());
  for (const Field& field : fields) {
    Sign(signature, field.id, field.name, ToString(field.type), field.required,
         field.doc.has_value(), field.doc.value_or(""));
    SignDefault(signature, field.initial_default);
    SignDefault(signature, field.write_default);
    SignFields(signature, Children(field.type));
  }
}

Status CheckFields(std::span<const Field> fields, int format_version) {
  for (const Field& field : fields) {
    const auto* primitive = std::get_if<PrimitiveType>(&field.type);
    if (primitive != nullptr && format_version < MinFormatVersion(*primitive)) {
      return Invalid("Invalid schema for v{}: the type of {}, {}, is not supported until v{}",
                     format_version, field.name, ToString(*primitive),
                     MinFormatVersion(*primitive));
    }
    if (field.initial_default && format_version < kInitialDefaultsSince) {
      return Invalid("Invalid schema for v{}: the initial default of {} is not supported until v{}",
                     format_version, field.name, kInitialDefaultsSince);
    }
    TARN_TRY(CheckFields(Children(field.type), format_version));
  }
  return {};
}

void Renumber(std::vector<Field>& fields, std::map<FieldId, FieldId>& fresh_ids) {
  for (Field& field : fields) {
    const auto fresh = static_cast<FieldId>(fresh_ids.size() + 1);
    fresh_ids.emplace(std::exchange(field.id, fresh), fresh);
  }
  for (Field& field : fields) {
    if (auto* nested = std::get_if<NestedType>(&field.type)) Renumber(nested->fields, fresh_ids);
  }
}

}  // namespace

std::string ToString(const Type& type) {
  const auto* nested = std::get_if<NestedType>(&type);
  if (nested == nullptr) return ToString(std::get<PrimitiveType>(type));
  switch (nested->kind) {
    case NestedType::Kind::kStruct:
      return "struct";
    case NestedType::Kind::kList:
      return "list";
    case NestedType::Kind::kMap:
      return "map";
  }
  std::unreachable();
}

bool IsPrimitive(const Type& type) {
  const auto* primitive = std::get_if<PrimitiveType>(&type);
  return primitive != nullptr && primitive->kind != PrimitiveType::Kind::kVariant;
}

std::span<const Field> Children(const Type& type) {
  const auto* nested = std::get_if<NestedType>(&type);
  if (nested == nullptr) return {};
  return nested->fields;
}

std::string Signature(const Schema& schema) {
  std::string signature;
  SignFields(signature, schema.fields);
  for (const FieldId id : schema.identifier_field_ids) Sign(signature, id);
  return signature;
}

Status CheckFormatVersion(const Schema& schema, int format_version) {
  return CheckFields(schema.fields, format_version);
}

std::map<FieldId, FieldId> AssignFreshIds(Schema& schema) {
  std::map<FieldId, FieldId> fresh_ids;
  Renumber(schema.fields, fresh_ids);
  schema.identifier_field_ids =
      schema.identifier_field_ids |
      std::views::transform([&](FieldId id) { return fresh_ids.at(id); }) |
      std::ranges::to<std::set>();
  return fresh_ids;
}

const Field* FindField(std::span<const Field> fields, FieldId id) {
  for (const Field& field : fields) {
    if (field.id == id) return &field;
    if (const Field* inner = FindField(Children(field.type), id)) return inner;
  }
  return nullptr;
}

bool IsCollection(const Field& field) {
  const auto* nested = std::get_if<NestedType>(&field.type);
  return nested != nullptr && nested->kind != NestedType::Kind::kStruct;
}

}  // namespace tarn::iceberg
