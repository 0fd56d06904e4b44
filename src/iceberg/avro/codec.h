#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.h"

namespace tarn::iceberg::avro {

// How the blocks of a container file are compressed.
enum class Codec : std::uint8_t { kNull, kDeflate, kSnappy, kZstandard };

// The name in a file's header. Any other fails with kUnsupported.
std::string_view CodecName(Codec codec);
Result<Codec> ParseCodec(std::string_view name);

std::string Compress(Codec codec, std::string_view block);

// Fails with kTooLarge past `max_bytes` of output, and with kInvalidArgument on damaged input.
Result<std::string> Decompress(Codec codec, std::string_view block, std::size_t max_bytes);

}  // namespace tarn::iceberg::avro
