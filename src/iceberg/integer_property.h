#pragma once

#include <string_view>

#include "base/properties.h"
#include "base/result.h"
#include "base/text.h"

namespace tarn::iceberg {

// Gives `fallback` if the property is not set.
inline Result<int> IntegerProperty(const Properties& properties, std::string_view key,
                                   int fallback) {
  const auto text = FindProperty(properties, key);
  if (!text) return fallback;
  const auto value = ParseInteger<int>(*text);
  if (!value) return Invalid("Property {} must have an integer value, not: {}", key, *text);
  return *value;
}

}  // namespace tarn::iceberg
