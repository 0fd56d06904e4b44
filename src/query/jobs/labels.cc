#include "query/jobs/labels.h"

#include <algorithm>

#include "base/text.h"

namespace tarn::query {
namespace {

// Letters outside ASCII are taken whatever their case.
bool IsLabelText(std::string_view text) {
  constexpr std::ptrdiff_t kMaxCharacters = 63;
  const auto allowed = [](unsigned char c) {
    return c >= 0x80 || (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_' || c == '-';
  };
  const auto starts_character = [](unsigned char c) { return (c & 0xC0U) != 0x80; };
  return std::ranges::all_of(text, allowed) &&
         std::ranges::count_if(text, starts_character) <= kMaxCharacters;
}

}  // namespace

Status CheckJobLabels(const Properties& labels) {
  for (const auto& [key, value] : labels) {
    if (key.empty() || key.find_first_of("0123456789_-") == 0 || !IsLabelText(key) ||
        !IsLabelText(value)) {
      return Invalid(
          "Label `{}` is invalid: a key and a value have at most 63 lowercase letters, digits, "
          "underscores and dashes, and a key starts with a letter",
          Printable(key));
    }
  }
  return {};
}

}  // namespace tarn::query
