#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.h"
#include "iceberg/json/portable.h"
#include "iceberg/json/reading.h"
#include "iceberg/json/schema.h"
#include "iceberg/updates.h"

// What the readers of table commits and view commits share.
namespace tarn::iceberg {

// An update or requirement whose only member is `value`.
template <class Variant, class Alternative, class T>
Result<Variant> Wrap(Result<T> value) {
  if (!value) return std::unexpected(std::move(value).error());
  return Variant(Alternative{*std::move(value)});
}

// The `action` of an update or the `type` of a requirement, in lower case.
inline Result<std::string> ReadTag(JsonObject json, std::string_view key) {
  return json.Required<std::string>(key).transform(FoldCase);
}

// Early clients named the fields of property updates differently.
inline std::string_view KeyOrLegacy(JsonObject json, std::string_view key,
                                    std::string_view legacy) {
  return json.Find(key) == nullptr && json.Find(legacy) != nullptr ? legacy : key;
}

// Reads an update that tables and views both have, and refuses any other as not for this `noun`.
template <class Update>
Result<Update> ReadCommonUpdate(JsonObject json, std::string_view action, std::string_view noun) {
  if (action == "assign-uuid") return Wrap<Update, AssignUuid>(json.Required<std::string>("uuid"));
  if (action == "upgrade-format-version") {
    return Wrap<Update, UpgradeFormatVersion>(json.Required<std::int32_t>("format-version"));
  }
  if (action == "add-schema")
    return Wrap<Update, AddSchema>(ReadObject(json, "schema", ReadSchema));
  if (action == "set-location") {
    return Wrap<Update, SetLocation>(json.Required<std::string>("location"));
  }
  if (action == "set-properties") {
    return Wrap<Update, SetProperties>(
        json.Required<Properties>(KeyOrLegacy(json, "updates", "updated")));
  }
  if (action == "remove-properties") {
    return Wrap<Update, RemoveProperties>(
        json.Required<std::vector<std::string>>(KeyOrLegacy(json, "removals", "removed")));
  }
  return Invalid("Cannot apply update {} to a {}", action, noun);
}

template <class Commit, class Requirement, class Update>
Result<Commit> ReadCommit(JsonObject request, Reader<Requirement> read_requirement,
                          Reader<Update> read_update) {
  TARN_TRY(CheckPortable(request.raw()));
  Commit commit;
  commit.requirements = TARN_TRY(ReadObjectsIfAny(request, "requirements", read_requirement));
  commit.updates = TARN_TRY(ReadObjects(request, "updates", read_update));
  return commit;
}

}  // namespace tarn::iceberg
