#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

// Each function returns Java's spelling of ISO 8601 text, or nothing if the text is invalid. Years
// have four digits. A second's fraction is cut to `digits`, and loses its trailing zeros.
namespace tarn::iceberg {

constexpr std::size_t kMicrosecondDigits = 6;
constexpr std::size_t kNanosecondDigits = 9;

std::optional<std::string> NormalizeDate(std::string_view text);

std::optional<std::string> NormalizeTime(std::string_view text, std::size_t digits);

// With kNanosecondDigits, the instant must fit 64 bits.
std::optional<std::string> NormalizeTimestamp(std::string_view text, std::size_t digits);

// Likewise, with an offset that must be zero.
std::optional<std::string> NormalizeUtcTimestamp(std::string_view text, std::size_t digits);

}  // namespace tarn::iceberg
