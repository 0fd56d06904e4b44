#include "cli/settings/values.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <span>
#include <sstream>

#include <fcntl.h>

#include "base/bytes.h"
#include "base/text.h"
#include "cli/settings/file.h"

namespace tarn::cli {
namespace {

namespace fs = std::filesystem;

struct Unit {
  std::string_view name;
  std::uint64_t factor;
};

constexpr auto kMillisecondUnits = std::to_array<Unit>(
    {{"ms", 1}, {"s", 1000}, {"m", 60'000}, {"h", 3'600'000}, {"d", 86'400'000}});
constexpr auto kByteUnits = std::to_array<Unit>({{"", 1},
                                                 {"B", 1},
                                                 {"KB", 1000},
                                                 {"MB", 1'000'000},
                                                 {"GB", 1'000'000'000},
                                                 {"KiB", kKiB},
                                                 {"MiB", kMiB},
                                                 {"GiB", 1024 * kMiB}});

// A century: longer ones could overflow a clock that counts nanoseconds.
constexpr std::uint64_t kMaxMilliseconds = 36'500 * kMillisecondUnits.back().factor;
constexpr std::uint64_t kMaxBytes = std::uint64_t{1} << 50U;

std::optional<std::uint64_t> ParseQuantity(std::string_view text, std::span<const Unit> units,
                                           std::uint64_t max) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const auto count = ParseInteger<std::uint64_t>(text.substr(0, digits));
  std::string_view name = text.substr(digits);
  if (name.starts_with(' ')) name.remove_prefix(1);
  if (count == 0U && name.empty()) return 0;
  for (const Unit& unit : units) {
    if (count && *count <= max / unit.factor && EqualsIgnoringAsciiCase(name, unit.name)) {
      return *count * unit.factor;
    }
  }
  return std::nullopt;
}

bool HasScheme(std::string_view text) {
  const std::size_t end = text.find_first_of(":/");
  return end != std::string_view::npos && text.substr(end).starts_with(":/");
}

}  // namespace

Result<bool> ParseBoolean(std::string_view text) {
  const std::string word = FoldCase(text);
  if (word == "true" || word == "1" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "0" || word == "no" || word == "off") return false;
  return Invalid("'{}' is not true or false", Printable(text));
}

Result<std::chrono::milliseconds> ParseDuration(std::string_view text) {
  if (const auto millis = ParseQuantity(text, kMillisecondUnits, kMaxMilliseconds)) {
    return std::chrono::milliseconds(*millis);
  }
  return Invalid("'{}' is not a duration such as 500ms, 30s, 5m, 2h or 7d", Printable(text));
}

Result<std::size_t> ParseSize(std::string_view text) {
  if (const auto bytes = ParseQuantity(text, kByteUnits, kMaxBytes)) return *bytes;
  return Invalid("'{}' is not a size such as 256MiB or 2GiB", Printable(text));
}

Result<Timestamp> ParseTime(std::string_view text, Timestamp now) {
  if (const auto ago = ParseDuration(text)) return now - *ago;
  for (const char* format : {"%FT%TZ", "%FT%T%Ez", "%F %TZ", "%F %T%Ez"}) {
    std::istringstream stream{std::string(Trimmed(text))};
    std::chrono::sys_time<std::chrono::microseconds> time;
    if (std::chrono::from_stream(stream, format, time) && stream.peek() == EOF) {
      return std::chrono::floor<std::chrono::milliseconds>(time);
    }
  }
  return Invalid(
      "'{}' is neither a time with its zone, such as 2026-01-31T12:00:00Z, nor a duration",
      Printable(text));
}

Result<fs::path> ParseUnresolvedPath(std::string_view text, const fs::path& base) {
  if (text.empty() || !IsPrintable(text) || HasScheme(text)) {
    return Invalid("'{}' is not a path", Printable(text));
  }
  fs::path path = base / text;
  if (text == "~" || text.starts_with("~/")) {
    const char* home = std::getenv("HOME");
    if (home == nullptr) return Invalid("Cannot expand {}: HOME is not set", text);
    path = fmt::format("{}{}", home, text.substr(1));
  }
  std::error_code error;
  path = fs::absolute(path, error);
  if (error) return Invalid("Cannot resolve {}: {}", text, error.message());
  return path;
}

Result<fs::path> ParsePath(std::string_view text, const fs::path& base) {
  const fs::path unresolved = TARN_TRY(ParseUnresolvedPath(text, base));
  std::error_code error;
  const fs::path path = fs::weakly_canonical(unresolved, error);
  if (error) return Invalid("Cannot resolve {}: {}", text, error.message());
  return path.has_filename() ? path : path.parent_path();
}

Result<std::string> ParseLocation(std::string_view text, const fs::path& base) {
  if (HasScheme(text)) return std::string(text);
  return ParsePath(text, base).transform([](const fs::path& path) { return path.string(); });
}

Result<std::string> ReadValueFile(std::string_view path, const fs::path& base) {
  const fs::path file = TARN_TRY(ParseUnresolvedPath(path, base));
  const std::string contents = TARN_TRY(TARN_TRY(File::Open(file, O_RDONLY)).ReadAll());
  const std::string_view value = Trimmed(WithoutByteOrderMark(contents));
  if (value.empty()) return Invalid("{} is empty", file.native());
  return std::string(value);
}

Status AddStorageSetting(std::string_view text, const fs::path& base, Properties& settings) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos) return Invalid("A setting is KEY=VALUE or KEY=@FILE");
  std::string value(text.substr(equals + 1));
  if (value.starts_with('@')) value = TARN_TRY(ReadValueFile(value.substr(1), base));
  settings[std::string(text.substr(0, equals))] = std::move(value);
  return {};
}

}  // namespace tarn::cli
