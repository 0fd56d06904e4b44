#include "iceberg/json/reading.h"

#include <algorithm>
#include <cstdint>

#include <boost/json/serialize.hpp>

#include "iceberg/json/portable.h"

namespace tarn::iceberg {

// The text is what would stand between an object's braces.
Result<UnknownFields> ReadUnknown(JsonObject object, Keys known) {
  boost::json::object unknown;
  for (const auto& [key, value] : object.raw()) {
    if (!std::ranges::contains(known, std::string_view(key))) unknown.emplace(key, value);
  }
  if (unknown.empty()) return {};
  const std::string text = TARN_TRY(ReadOpaque(unknown));
  return UnknownFields{text.substr(1, text.size() - 2)};
}

Result<std::string> ReadOpaque(const boost::json::object& object) {
  TARN_TRY(CheckPortable(object, kMaxOpaqueDepth));
  return boost::json::serialize(object);
}

Status RefuseNulls(JsonObject object, Keys keys) {
  for (const std::string_view key : keys) {
    const boost::json::value* value = object.raw().if_contains(key);
    if (value != nullptr && value->is_null()) return Invalid("{} must not be null", key);
  }
  return {};
}

Result<Timestamp> ReadTimestamp(JsonObject object, std::string_view key) {
  return object.Required<std::int64_t>(key).transform(FromMillis);
}

}  // namespace tarn::iceberg
