#include "scan/term.h"

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include <fmt/ranges.h>

#include "base/json/object.h"
#include "base/text.h"

namespace tarn::scan {
namespace {

using iceberg::Field;

// A field after all that enclose it.
using FieldPath = std::vector<const Field*>;

// Collects the paths that a name may mean.
class FieldSearch {
 public:
  explicit FieldSearch(bool case_sensitive) : case_sensitive_(case_sensitive) {}

  // A field's own name may have dots, so each field is tried as the start of `name`.
  void Dotted(std::span<const Field> fields, std::string_view name) {
    const std::string wanted = Spelled(name);
    Each(fields, [&](const Field& field) {
      const std::string own = Spelled(field.name);
      if (wanted == own) found_.push_back(path_);
      if (wanted.starts_with(own + "."))
        Dotted(Children(field.type), wanted.substr(own.size() + 1));
    });
  }

  void Listed(std::span<const Field> fields, std::span<const std::string> names) {
    Each(fields, [&](const Field& field) {
      if (names.empty() || Spelled(field.name) != Spelled(names.front())) return;
      if (names.size() == 1) found_.push_back(path_);
      Listed(Children(field.type), names.subspan(1));
    });
  }

  void ById(std::span<const Field> fields, iceberg::FieldId id) {
    Each(fields, [&](const Field& field) {
      if (field.id == id) found_.push_back(path_);
      ById(Children(field.type), id);
    });
  }

  Result<FieldPath> Only(std::string_view name) const {
    if (found_.empty()) return Invalid("Cannot find field '{}' in the schema", name);
    if (found_.size() > 1) return Invalid("More than one field has the name '{}'", name);
    return found_.front();
  }

 private:
  template <class Visit>
  void Each(std::span<const Field> fields, const Visit& visit) {
    for (const Field& field : fields) {
      path_.push_back(&field);
      visit(field);
      path_.pop_back();
    }
  }

  std::string Spelled(std::string_view name) const {
    return case_sensitive_ ? std::string(name) : FoldCase(name);
  }

  bool case_sensitive_;
  FieldPath path_;
  std::vector<FieldPath> found_;
};

Result<FieldPath> ReadReference(const boost::json::value& json, const iceberg::Schema& schema,
                                bool case_sensitive) {
  FieldSearch search(case_sensitive);
  if (json.is_string()) {
    search.Dotted(schema.fields, json.get_string());
    return search.Only(json.get_string());
  }
  if (json.is_array()) {
    const auto names = TARN_TRY(FromJson<std::vector<std::string>>(json, "term"));
    search.Listed(schema.fields, names);
    return search.Only(fmt::format("{}", fmt::join(names, ".")));
  }
  const JsonObject object = TARN_TRY(FromJson<JsonObject>(json, "term"));
  const std::string type = TARN_TRY(object.Required<std::string>("type"));
  if (type != "reference") return Invalid("Cannot read a term of the type {}", type);
  if (const auto id = TARN_TRY(object.Optional<std::int32_t>("id"))) {
    search.ById(schema.fields, iceberg::FieldId{*id});
    return search.Only(std::to_string(*id));
  }
  const auto* name = object.Find(object.Find("name") != nullptr ? "name" : "term");
  if (name == nullptr) return Invalid("A reference needs a name or an id");
  return ReadReference(*name, schema, case_sensitive);
}

}  // namespace

Result<std::optional<iceberg::Term>> ReadTerm(const boost::json::value& json,
                                              const iceberg::Schema& schema, bool case_sensitive) {
  iceberg::Term term;
  const boost::json::value* reference = &json;
  if (json.is_object() && json.get_object().contains("transform")) {
    const JsonObject object(json.get_object());
    const std::string name = TARN_TRY(object.Required<std::string>("transform"));
    term.transform = TARN_TRY(iceberg::ParseTransform(name));
    reference = object.Find("term");
    if (reference == nullptr) return Invalid("Missing required field: term");
  }
  const FieldPath path = TARN_TRY(ReadReference(*reference, schema, case_sensitive));
  if (reference != &json) TARN_TRY(CheckSourceType(term.transform, path.back()->type));
  const auto* type = std::get_if<iceberg::PrimitiveType>(&path.back()->type);
  if (type == nullptr || !HasValues(*type) ||
      std::ranges::any_of(path, [](const Field* each) { return IsCollection(*each); }) ||
      term.transform.kind == iceberg::Transform::Kind::kUnknown) {
    return std::nullopt;
  }
  term.field = path.back()->id;
  term.type = *type;
  term.in_optional = !std::ranges::all_of(std::span(path).first(path.size() - 1), &Field::required);
  return term;
}

Result<iceberg::FieldId> FindColumn(std::string_view name, const iceberg::Schema& schema,
                                    bool case_sensitive) {
  FieldSearch search(case_sensitive);
  search.Dotted(schema.fields, name);
  return search.Only(name).transform([](const FieldPath& path) { return path.back()->id; });
}

}  // namespace tarn::scan
