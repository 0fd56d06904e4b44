#include "iceberg/avro/schema.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "base/json/object.h"
#include "base/json/parse.h"

namespace tarn::iceberg::avro {
namespace {

using TypePtr = std::shared_ptr<const Type>;

constexpr auto kKindNames =
    std::to_array<std::string_view>({"null", "boolean", "int", "long", "float", "double", "bytes",
                                     "string", "fixed", "enum", "record", "array", "map", "union"});

std::optional<Kind> FindKind(std::string_view name) {
  const auto* found = std::ranges::find(kKindNames, name);
  if (found == kKindNames.end()) return std::nullopt;
  return static_cast<Kind>(found - kKindNames.begin());
}

std::string FullName(std::string_view name, std::string_view space) {
  if (space.empty() || name.contains('.')) return std::string(name);
  return fmt::format("{}.{}", space, name);
}

std::string_view NamespaceOf(std::string_view full_name) {
  const std::size_t dot = full_name.rfind('.');
  return full_name.substr(0, dot == std::string_view::npos ? 0 : dot);
}

// Depth is counted on the finished type, because names can nest deeper than the text does.
Result<TypePtr> Finish(Type type) {
  for (const Type::Member& member : type.members) {
    type.depth = std::max(type.depth, member.type->depth + 1);
  }
  if (type.depth > kMaxSchemaDepth) return Invalid("Types nest more than {} deep", kMaxSchemaDepth);
  return std::make_shared<const Type>(std::move(type));
}

// `space` is the namespace that encloses the text being parsed.
class SchemaParser {
 public:
  Result<TypePtr> Parse(const boost::json::value& json, std::string_view space) {
    if (json.is_string()) return Find(json.get_string(), space);
    if (json.is_array()) return ParseUnion(json.get_array(), space);

    const JsonObject object = TARN_TRY(FromJson<JsonObject>(json, "type"));
    const std::string name = TARN_TRY(object.Required<std::string>("type"));
    const std::optional<Kind> kind = FindKind(name);
    if (kind == Kind::kArray) return ParseCollection(Kind::kArray, object, "items", space);
    if (kind == Kind::kMap) return ParseCollection(Kind::kMap, object, "values", space);
    if (kind && *kind >= Kind::kFixed && *kind <= Kind::kRecord) {
      return ParseNamed(*kind, object, space);
    }
    return Find(name, space);
  }

 private:
  Result<TypePtr> Find(std::string_view name, std::string_view space) const {
    if (const auto kind = FindKind(name); kind && *kind <= Kind::kString) {
      return Finish({.kind = *kind});
    }
    auto found = named_.find(FullName(name, space));
    if (found == named_.end()) found = named_.find(std::string(name));
    if (found == named_.end()) return Invalid("The type '{}' is undefined or recursive", name);
    return found->second;
  }

  Result<TypePtr> ParseAt(JsonObject object, std::string_view key, std::string_view space) {
    const boost::json::value* json = object.Find(key);
    if (json == nullptr) return Invalid("Missing required field: {}", key);
    return Parse(*json, space);
  }

  Result<TypePtr> ParseUnion(JsonArray branches, std::string_view space) {
    Type type{.kind = Kind::kUnion};
    for (const boost::json::value& json : branches) {
      TypePtr branch = TARN_TRY(Parse(json, space));
      if (branch->kind == Kind::kUnion) return Invalid("A union holds another union");
      type.members.push_back({.type = std::move(branch)});
    }
    return Finish(std::move(type));
  }

  Result<TypePtr> ParseCollection(Kind kind, JsonObject object, std::string_view key,
                                  std::string_view space) {
    TypePtr item = TARN_TRY(ParseAt(object, key, space));
    return Finish({.kind = kind, .members = {{.type = std::move(item)}}});
  }

  // A name is defined only once its type is complete, which rules out recursion.
  Result<TypePtr> ParseNamed(Kind kind, JsonObject object, std::string_view space) {
    const std::string name = TARN_TRY(object.Required<std::string>("name"));
    const std::string own_space = TARN_TRY(object.Or("namespace", std::string(space)));
    const std::string full_name = FullName(name, own_space);
    if (full_name.size() > kMaxNameBytes) {
      return Invalid("A type's name is longer than {} bytes", kMaxNameBytes);
    }
    Type type{.kind = kind};
    if (kind == Kind::kRecord) type.members = TARN_TRY(ParseFields(object, NamespaceOf(full_name)));
    if (kind == Kind::kFixed) {
      const std::int32_t size = TARN_TRY(object.Required<std::int32_t>("size"));
      if (size < 0) return Invalid("The type '{}' has a negative size", name);
      type.size = static_cast<std::size_t>(size);
    }
    TypePtr finished = TARN_TRY(Finish(std::move(type)));
    named_[full_name] = finished;
    return finished;
  }

  Result<std::vector<Type::Member>> ParseFields(JsonObject record, std::string_view space) {
    const JsonArray fields = TARN_TRY(record.Required<JsonArray>("fields"));
    std::set<std::int32_t> ids;
    return ReadEach(fields, [&](const boost::json::value& json) -> Result<Type::Member> {
      const JsonObject field = TARN_TRY(FromJson<JsonObject>(json, "field"));
      const auto id = TARN_TRY(field.Optional<std::int32_t>("field-id"));
      if (id && !ids.insert(*id).second) return Invalid("Two fields have the id {}", *id);
      TypePtr type = TARN_TRY(ParseAt(field, "type", space));
      return Type::Member{.type = std::move(type), .field_id = id};
    });
  }

  std::map<std::string, TypePtr> named_;
};

}  // namespace

std::string_view KindName(Kind kind) { return kKindNames.at(std::to_underlying(kind)); }

Result<TypePtr> ParseSchema(std::string_view json) {
  if (json.size() > kMaxSchemaBytes) {
    return Invalid("The Avro schema is longer than {} bytes", kMaxSchemaBytes);
  }
  auto type = ParseJson(json).and_then(
      [](const boost::json::value& value) { return SchemaParser().Parse(value, ""); });
  if (!type) return Invalid("Avro schema: {}", type.error().message);
  return type;
}

}  // namespace tarn::iceberg::avro
