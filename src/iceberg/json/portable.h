#pragma once

#include <cstddef>
#include <string_view>

#include <boost/json/value.hpp>

#include "base/json/parse.h"
#include "base/result.h"

// Keeps out of metadata the JSON that some reader, ours included, could not read back.
namespace tarn::iceberg {

// The limits of Jackson, Java's parser.
constexpr std::size_t kMaxKeyBytes = 50'000;
constexpr std::size_t kMaxStringBytes = 20'000'000;

// For what we keep without understanding it. It still fits kMaxJsonDepth inside the deepest type.
constexpr std::size_t kMaxOpaqueDepth = 64;

Status CheckKey(std::string_view key);

// Checks those limits, and that numbers are finite.
Status CheckPortable(const boost::json::value& value, std::size_t max_depth = kMaxJsonDepth);
Status CheckPortable(const boost::json::object& object, std::size_t max_depth = kMaxJsonDepth);

// ParseJson, then CheckPortable.
Result<boost::json::value> ParsePortable(std::string_view text);

}  // namespace tarn::iceberg
