#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "base/clock.h"
#include "base/properties.h"
#include "base/result.h"

// The kinds of value that people type in flags, variables and configuration files.
namespace tarn::cli {

Result<bool> ParseBoolean(std::string_view text);

// A whole number and a unit, such as `30s` or `256MiB`.
Result<std::chrono::milliseconds> ParseDuration(std::string_view text);
Result<std::size_t> ParseSize(std::string_view text);

// RFC 3339 with its zone, or a duration for that long before `now`.
Result<Timestamp> ParseTime(std::string_view text, Timestamp now);

// An absolute path with its symbolic links resolved; it need not exist. A leading `~` is the home
// folder. A relative path starts from `base`, or from the working directory if that is empty.
Result<std::filesystem::path> ParsePath(std::string_view text, const std::filesystem::path& base);

// The same with its links left in, for a file that is replaced by pointing a link elsewhere.
Result<std::filesystem::path> ParseUnresolvedPath(std::string_view text,
                                                  const std::filesystem::path& base);

// A URI as it is, or a path as by ParsePath.
Result<std::string> ParseLocation(std::string_view text, const std::filesystem::path& base);

// What a file holds, without white space or a byte order mark around it. It must not be empty.
Result<std::string> ReadValueFile(std::string_view path, const std::filesystem::path& base);

// Reads KEY=VALUE, or KEY=@FILE for a value that is kept in a file. No error repeats a value.
Status AddStorageSetting(std::string_view text, const std::filesystem::path& base,
                         Properties& settings);

}  // namespace tarn::cli
