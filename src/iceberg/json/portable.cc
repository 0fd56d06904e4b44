#include "iceberg/json/portable.h"

#include <cmath>

namespace tarn::iceberg {

Status CheckKey(std::string_view key) {
  if (key.size() > kMaxKeyBytes) return Invalid("A key is longer than {} bytes", kMaxKeyBytes);
  return {};
}

Status CheckPortable(const boost::json::value& value, std::size_t max_depth) {
  if (value.is_string() && value.get_string().size() > kMaxStringBytes) {
    return Invalid("A string is longer than {} bytes", kMaxStringBytes);
  }
  if (value.is_double() && !std::isfinite(value.get_double())) {
    return Invalid("A number is too large");
  }
  if (!value.is_structured()) return {};
  if (max_depth == 0) return Invalid("An unknown field is nested too deeply");
  if (value.is_object()) return CheckPortable(value.get_object(), max_depth);
  for (const auto& item : value.get_array()) TARN_TRY(CheckPortable(item, max_depth - 1));
  return {};
}

Status CheckPortable(const boost::json::object& object, std::size_t max_depth) {
  for (const auto& [key, item] : object) {
    TARN_TRY(CheckKey(key));
    TARN_TRY(CheckPortable(item, max_depth - 1));
  }
  return {};
}

Result<boost::json::value> ParsePortable(std::string_view text) {
  boost::json::value value = TARN_TRY(ParseJson(text));
  TARN_TRY(CheckPortable(value));
  return value;
}

}  // namespace tarn::iceberg
