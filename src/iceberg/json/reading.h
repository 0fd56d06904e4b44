#pragma once

#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/clock.h"
#include "base/json/object.h"
#include "base/result.h"
#include "iceberg/spelling.h"
#include "iceberg/unknown_fields.h"

// What the readers of all the format's objects share.
namespace tarn::iceberg {

using Keys = std::initializer_list<std::string_view>;

// The fields of `object` other than `known`.
Result<UnknownFields> ReadUnknown(JsonObject object, Keys known);

// All of `object`, as text to be written out again.
Result<std::string> ReadOpaque(const boost::json::object& object);

// For the optional fields that Java lets be absent, but not null.
Status RefuseNulls(JsonObject object, Keys keys);

Result<Timestamp> ReadTimestamp(JsonObject object, std::string_view key);

template <class Id>
Result<Id> ReadId(JsonObject object, std::string_view key) {
  return Id{TARN_TRY(object.Required<std::underlying_type_t<Id>>(key))};
}

template <class Id>
Result<std::optional<Id>> ReadOptionalId(JsonObject object, std::string_view key) {
  if (object.Find(key) == nullptr) return std::nullopt;
  return ReadId<Id>(object, key);
}

template <class Id>
Result<std::vector<Id>> ReadIds(JsonObject object, std::string_view key) {
  const auto numbers = TARN_TRY(object.Required<std::vector<std::underlying_type_t<Id>>>(key));
  std::vector<Id> ids;
  ids.reserve(numbers.size());
  for (const auto number : numbers) ids.push_back(Id{number});
  return ids;
}

// `names` is in the order of the enumeration.
template <class Enum>
Result<Enum> ReadEnum(JsonObject object, std::string_view key,
                      std::span<const std::string_view> names) {
  const std::string text = TARN_TRY(object.Required<std::string>(key));
  const std::optional<Enum> value = FindByName<Enum>(names, text);
  if (!value) return Invalid("Invalid {}: {}", key, text);
  return *value;
}

template <class T>
using Reader = Result<T> (*)(JsonObject);

// Reads the object under `key`.
template <class T>
Result<T> ReadObject(JsonObject object, std::string_view key, Reader<T> read) {
  return object.Required<JsonObject>(key).and_then(read);
}

// Reads the array of objects under `key`.
template <class T>
Result<std::vector<T>> ReadObjects(JsonObject object, std::string_view key, Reader<T> read) {
  const JsonArray items = TARN_TRY(object.Required<JsonArray>(key));
  const std::string item_name = fmt::format("Each item of {}", key);
  return ReadEach(items, [&](const boost::json::value& item) {
    return FromJson<JsonObject>(item, item_name).and_then(read);
  });
}

// Likewise, but an absent array counts as an empty one.
template <class T>
Result<std::vector<T>> ReadObjectsIfAny(JsonObject object, std::string_view key, Reader<T> read) {
  if (object.Find(key) == nullptr) return {};
  return ReadObjects(object, key, read);
}

template <class T>
std::vector<std::shared_ptr<const T>> ShareEach(std::vector<T> items) {
  std::vector<std::shared_ptr<const T>> shared;
  shared.reserve(items.size());
  for (T& item : items) shared.push_back(std::make_shared<const T>(std::move(item)));
  return shared;
}

}  // namespace tarn::iceberg
