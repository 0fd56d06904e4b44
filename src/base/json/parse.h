#pragma once

#include <cstddef>
#include <string_view>

#include <boost/json/value.hpp>

#include "base/bytes.h"
#include "base/result.h"

namespace tarn {

// Each level of a nested struct takes three levels of JSON.
constexpr std::size_t kMaxJsonDepth = 400;
constexpr std::size_t kMaxJsonTreeBytes = 192 * kMiB;

// Fails with kInvalidArgument on malformed or too deeply nested text, and with kTooLarge if the
// tree would outgrow kMaxJsonTreeBytes. The value owns its memory; a copy of any part of it keeps
// all that memory alive, so keep text or typed values instead.
Result<boost::json::value> ParseJson(std::string_view text);

}  // namespace tarn
