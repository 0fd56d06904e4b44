#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "base/result.h"
#include "iceberg/schema.h"

namespace tarn::iceberg {

// For the dotted names of all fields together, in which each repeats those of its ancestors.
constexpr std::size_t kMaxFullNameBytes = 64 * kMiB;

// Finds the fields of a schema, at any depth. The schema must outlive it.
class SchemaIndex {
 public:
  struct Entry {
    const Field* field = nullptr;
    bool in_collection = false;  // Some ancestor is a list or a map.
    bool in_optional = false;    // Some ancestor is optional.
  };

  // Refuses an invalid schema: repeated ids or names, unfit identifier fields, and the like.
  static Result<SchemaIndex> Build(const Schema& schema);

  // Null if there is no such field.
  const Entry* Find(FieldId id) const;

  // By dotted name, in which the `element` or `value` before a struct's field may be left out.
  std::optional<FieldId> FindId(std::string_view name) const;

  // Zero for a schema without fields.
  FieldId highest_id() const;

 private:
  using Names = std::map<std::string, FieldId, std::less<>>;
  struct Scope;

  SchemaIndex() = default;

  Status AddAll(std::span<const Field> fields, const Scope& scope);
  Status Add(const Field& field, const Scope& scope);
  Status CheckIdentifier(FieldId id) const;

  std::map<FieldId, Entry> entries_;
  Names full_names_;
  Names short_names_;
  std::size_t name_bytes_ = 0;
};

}  // namespace tarn::iceberg
