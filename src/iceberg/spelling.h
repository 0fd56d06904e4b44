#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "base/text.h"

// Helpers for the short texts that name types, transforms and the like.
namespace tarn::iceberg {

// The enumerator called `text`, in any letter case. `names` is in the order of the enumeration.
template <class Enum>
std::optional<Enum> FindByName(std::span<const std::string_view> names, std::string_view text) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (EqualsIgnoringAsciiCase(names[i], text)) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

struct Parameterized {
  std::string_view name;
  std::optional<std::string_view> parameters;
};

// Takes `bucket[16]` apart. Text without such a bracketed end is all name.
inline Parameterized SplitParameters(std::string_view text, char open, char close) {
  const std::size_t start = text.find(open);
  if (start == std::string_view::npos || !text.ends_with(close)) return {.name = text};
  return {.name = text.substr(0, start),
          .parameters = text.substr(start + 1, text.size() - start - 2)};
}

// False for empty text.
inline bool IsDigits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

// A number without a sign.
inline std::optional<std::int32_t> ParseCount(std::string_view text) {
  return IsDigits(text) ? ParseInteger<std::int32_t>(text) : std::nullopt;
}

}  // namespace tarn::iceberg
