#include "iceberg/schema_index.h"

#include <utility>
#include <variant>

namespace tarn::iceberg {
namespace {

bool Is(const Type& type, PrimitiveType::Kind kind) {
  const auto* primitive = std::get_if<PrimitiveType>(&type);
  return primitive != nullptr && primitive->kind == kind;
}

bool IsStruct(const Type& type) {
  const auto* nested = std::get_if<NestedType>(&type);
  return nested != nullptr && nested->kind == NestedType::Kind::kStruct;
}

// What keeps a field from identifying rows; empty if nothing does.
std::string_view IdentifierFault(const SchemaIndex::Entry& entry) {
  using enum PrimitiveType::Kind;
  const Type& type = entry.field->type;
  if (!IsPrimitive(type)) return "not a primitive type field";
  if (!entry.field->required) return "not a required field";
  if (Is(type, kFloat) || Is(type, kDouble)) return "must not be float or double field";
  if (entry.in_collection) return "must not be nested in a list or a map";
  if (entry.in_optional) return "must not be nested in an optional field";
  return {};
}

}  // namespace

// What a field inherits from its ancestors.
struct SchemaIndex::Scope {
  std::string full_prefix;
  std::string short_prefix;
  int depth = 0;
  bool parent_is_collection = false;
  bool in_collection = false;
  bool in_optional = false;

  Scope Inside(const Field& field) const {
    const bool is_collection = !IsStruct(field.type);
    const bool left_out = parent_is_collection && !is_collection && field.name != "key";
    return {.full_prefix = full_prefix + field.name + '.',
            .short_prefix = left_out ? short_prefix : short_prefix + field.name + '.',
            .depth = depth + 1,
            .parent_is_collection = is_collection,
            .in_collection = in_collection || is_collection,
            .in_optional = in_optional || !field.required};
  }
};

Result<SchemaIndex> SchemaIndex::Build(const Schema& schema) {
  SchemaIndex index;
  TARN_TRY(index.AddAll(schema.fields, {}));
  for (const FieldId id : schema.identifier_field_ids) TARN_TRY(index.CheckIdentifier(id));
  return index;
}

const SchemaIndex::Entry* SchemaIndex::Find(FieldId id) const {
  const auto found = entries_.find(id);
  return found == entries_.end() ? nullptr : &found->second;
}

std::optional<FieldId> SchemaIndex::FindId(std::string_view name) const {
  for (const Names* names : {&full_names_, &short_names_}) {
    if (const auto found = names->find(name); found != names->end()) return found->second;
  }
  return std::nullopt;
}

FieldId SchemaIndex::highest_id() const {
  return entries_.empty() ? FieldId{} : entries_.rbegin()->first;
}

Status SchemaIndex::AddAll(std::span<const Field> fields, const Scope& scope) {
  if (scope.depth > kMaxTypeDepth) {
    return Invalid("Invalid schema: types are nested more than {} deep", kMaxTypeDepth);
  }
  for (const Field& field : fields) {
    TARN_TRY(Add(field, scope));
    if (std::holds_alternative<NestedType>(field.type)) {
      TARN_TRY(AddAll(Children(field.type), scope.Inside(field)));
    }
  }
  return {};
}

Status SchemaIndex::Add(const Field& field, const Scope& scope) {
  const std::string name = scope.full_prefix + field.name;
  name_bytes_ += name.size();
  if (name_bytes_ > kMaxFullNameBytes) {
    return Invalid("Invalid schema: the full names of its fields take more than {} MiB",
                   kMaxFullNameBytes / kMiB);
  }
  if (field.required && Is(field.type, PrimitiveType::Kind::kUnknown)) {
    return Invalid("Cannot create required field with unknown type: {}", name);
  }
  if (const Entry* other = Find(field.id)) {
    return Invalid("Invalid schema: multiple fields for id {}: {} and {}", field.id,
                   other->field->name, field.name);
  }
  if (const auto [other, added] = full_names_.emplace(name, field.id); !added) {
    return Invalid("Invalid schema: multiple fields for name {}: {} and {}", name, other->second,
                   field.id);
  }
  if (scope.short_prefix.size() != scope.full_prefix.size()) {
    short_names_.emplace(scope.short_prefix + field.name, field.id);
  }
  entries_[field.id] = {
      .field = &field, .in_collection = scope.in_collection, .in_optional = scope.in_optional};
  return {};
}

Status SchemaIndex::CheckIdentifier(FieldId id) const {
  const Entry* entry = Find(id);
  if (entry == nullptr) {
    return Invalid("Cannot add fieldId {} as an identifier field: field does not exist", id);
  }
  if (const std::string_view fault = IdentifierFault(*entry); !fault.empty()) {
    return Invalid("Cannot add field {} as an identifier field: {}", entry->field->name, fault);
  }
  return {};
}

}  // namespace tarn::iceberg
