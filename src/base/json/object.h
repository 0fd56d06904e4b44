#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <boost/json/value.hpp>

#include "base/properties.h"
#include "base/result.h"

namespace tarn {

using JsonArray = std::span<const boost::json::value>;

// Reads `value` as a T; `name` is what an error calls it. T is bool, std::int32_t, std::int64_t,
// std::string, Properties, JsonObject, JsonArray, or a vector of strings or integers.
template <class T>
Result<T> FromJson(const boost::json::value& value, std::string_view name);

// A view of a JSON object whose accessors name the field at fault. Null counts as absent.
class JsonObject {
 public:
  explicit JsonObject(const boost::json::object& object) : object_(&object) {}

  const boost::json::object& raw() const { return *object_; }

  // Null if the field is absent.
  const boost::json::value* Find(std::string_view key) const;

  template <class T>
  Result<T> Required(std::string_view key) const {
    const boost::json::value* value = Find(key);
    if (value == nullptr) return Invalid("Missing required field: {}", key);
    return FromJson<T>(*value, key);
  }

  template <class T>
  Result<std::optional<T>> Optional(std::string_view key) const {
    const boost::json::value* value = Find(key);
    if (value == nullptr) return std::nullopt;
    return FromJson<T>(*value, key);
  }

  template <class T>
  Result<T> Or(std::string_view key, T fallback = {}) const {
    const boost::json::value* value = Find(key);
    if (value == nullptr) return fallback;
    return FromJson<T>(*value, key);
  }

 private:
  const boost::json::object* object_;
};

// Fails with kUnsupported if `object` sets any other field. To ignore one, such as the condition of
// a binding, could grant more than was meant.
Status AcceptOnly(JsonObject object, std::initializer_list<std::string_view> fields);

// Reads every item of `array` with `read`, which takes a value and returns a Result.
template <class Read, class T = std::invoke_result_t<Read, const boost::json::value&>::value_type>
Result<std::vector<T>> ReadEach(JsonArray array, const Read& read) {
  std::vector<T> items;
  items.reserve(array.size());
  for (const boost::json::value& value : array) {
    T item = TARN_TRY(read(value));
    items.push_back(std::move(item));
  }
  return items;
}

boost::json::object ToJson(const Properties& properties);
boost::json::array ToJson(std::span<const std::string> strings);

}  // namespace tarn
