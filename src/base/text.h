#pragma once

#include <charconv>
#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tarn {

bool IsUtf8(std::string_view text);

// Whether `text` is valid UTF-8 without control characters.
bool IsPrintable(std::string_view text);

// `text` with control characters and bytes that are not UTF-8 written as \xNN.
std::string Printable(std::string_view text);

// Unicode case folding. Text that is not UTF-8 comes back unchanged.
std::string FoldCase(std::string_view text);

// For names that decide rights: folding would let a look-alike such as the Kelvin sign pass for k.
std::string LowerCaseAscii(std::string_view text);

bool EqualsIgnoringAsciiCase(std::string_view a, std::string_view b);

// Without ASCII white space at either end.
std::string_view Trimmed(std::string_view text);

std::string_view WithoutByteOrderMark(std::string_view text);

// The text before and after the first `separator`; without one, all of it is before.
inline std::pair<std::string_view, std::string_view> Cut(std::string_view text, char separator) {
  const std::size_t at = text.find(separator);
  if (at == std::string_view::npos) return {text, {}};
  return {text.substr(0, at), text.substr(at + 1)};
}

// Keeps empty parts, so empty text gives one.
std::vector<std::string_view> Split(std::string_view text, char separator);

// Empty unless all of `text` is a decimal number that fits.
template <std::integral T>
std::optional<T> ParseInteger(std::string_view text) {
  T value{};
  const char* last = std::to_address(text.end());
  const auto [end, error] = std::from_chars(std::to_address(text.begin()), last, value);
  if (error != std::errc() || end != last) return std::nullopt;
  return value;
}

}  // namespace tarn
