#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace tarn {

using Properties = std::map<std::string, std::string, std::less<>>;

inline std::optional<std::string_view> FindProperty(const Properties& properties,
                                                    std::string_view key) {
  const auto found = properties.find(key);
  if (found == properties.end()) return std::nullopt;
  return found->second;
}

}  // namespace tarn
