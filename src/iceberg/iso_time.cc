#include "iceberg/iso_time.h"

#include <algorithm>
#include <chrono>

#include <fmt/format.h>

#include "iceberg/spelling.h"

namespace tarn::iceberg {
namespace {

// Normalised timestamps sort as text does.
constexpr std::string_view kFirstNanosecond = "1677-09-21T00:12:43.145224192";
constexpr std::string_view kLastNanosecond = "2262-04-11T23:47:16.854775807";

// Whether `text` is `shape` with a digit for every 0.
bool HasShape(std::string_view text, std::string_view shape) {
  return std::ranges::equal(text, shape, [](char found, char wanted) {
    return wanted == '0' ? found >= '0' && found <= '9' : found == wanted;
  });
}

int NumberAt(std::string_view text, std::size_t start, std::size_t length) {
  return ParseCount(text.substr(start, length)).value_or(0);
}

}  // namespace

std::optional<std::string> NormalizeDate(std::string_view text) {
  if (!HasShape(text, "0000-00-00")) return std::nullopt;
  const auto date =
      std::chrono::year(NumberAt(text, 0, 4)) / NumberAt(text, 5, 2) / NumberAt(text, 8, 2);
  if (!date.ok()) return std::nullopt;
  return std::string(text);
}

std::optional<std::string> NormalizeTime(std::string_view text, std::size_t digits) {
  constexpr std::string_view kLongest = "00:00:00.000000000";
  constexpr std::size_t kWholeSeconds = kLongest.find('.');
  std::string time(text);
  if (HasShape(time, "00:00")) time += ":00";
  if (time.size() < kWholeSeconds || !HasShape(time, kLongest.substr(0, time.size())) ||
      NumberAt(time, 0, 2) > 23 || NumberAt(time, 3, 2) > 59 || NumberAt(time, 6, 2) > 59) {
    return std::nullopt;
  }
  time.resize(std::min(time.size(), kWholeSeconds + 1 + digits));
  while (time.size() > kWholeSeconds && (time.back() == '0' || time.back() == '.')) time.pop_back();
  return time;
}

std::optional<std::string> NormalizeTimestamp(std::string_view text, std::size_t digits) {
  const std::size_t split = text.find_first_of("Tt");
  if (split == std::string_view::npos) return std::nullopt;
  const auto date = NormalizeDate(text.substr(0, split));
  const auto time = NormalizeTime(text.substr(split + 1), digits);
  if (!date || !time) return std::nullopt;
  std::string timestamp = fmt::format("{}T{}", *date, *time);
  if (digits == kNanosecondDigits &&
      (timestamp < kFirstNanosecond || timestamp > kLastNanosecond)) {
    return std::nullopt;
  }
  return timestamp;
}

std::optional<std::string> NormalizeUtcTimestamp(std::string_view text, std::size_t digits) {
  for (const std::string_view offset : {"+00:00", "-00:00", "Z", "z"}) {
    if (!text.ends_with(offset)) continue;
    text.remove_suffix(offset.size());
    return NormalizeTimestamp(text, digits).transform([](const std::string& local) {
      return local + "+00:00";
    });
  }
  return std::nullopt;
}

}  // namespace tarn::iceberg
