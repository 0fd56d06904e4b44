#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.h"

namespace tarn {

// Both favour speed over size: metadata shrinks tenfold either way.
std::string Gzip(std::string_view bytes);
std::string DeflateRaw(std::string_view bytes);

// The checksum that gzip uses.
std::uint32_t Crc32(std::string_view bytes);

bool IsGzip(std::string_view bytes);

// Both fail with kTooLarge past `max_bytes` of output, and with kInvalidArgument on damaged input.
Result<std::string> Gunzip(std::string_view bytes, std::size_t max_bytes);
Result<std::string> InflateRaw(std::string_view bytes, std::size_t max_bytes);

}  // namespace tarn
