#include "iceberg/avro/codec.h"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include <snappy.h>
#include <zstd.h>

#include "base/bytes.h"
#include "base/check.h"
#include "base/deflate.h"
#include "base/text.h"

namespace tarn::iceberg::avro {
namespace {

constexpr auto kCodecNames =
    std::to_array<std::string_view>({"null", "deflate", "snappy", "zstandard"});
constexpr std::size_t kChecksumBytes = 4;

std::unexpected<Error> Damaged() { return Invalid("Compressed data is damaged"); }

std::unexpected<Error> TooLarge(std::size_t max_bytes) {
  return Fail(ErrorCode::kTooLarge, "Data inflates to more than {} bytes", max_bytes);
}

// What follows a snappy block: the big-endian CRC-32 of its uncompressed bytes.
std::string Checksum(std::string_view block) {
  const std::uint32_t crc = Crc32(block);
  return {static_cast<char>(crc >> 24U), static_cast<char>(crc >> 16U),
          static_cast<char>(crc >> 8U), static_cast<char>(crc)};
}

std::string CompressSnappy(std::string_view block) {
  std::string packed;
  snappy::Compress(block.data(), block.size(), &packed);
  return packed + Checksum(block);
}

Result<std::string> DecompressSnappy(std::string_view block, std::size_t max_bytes) {
  if (block.size() < kChecksumBytes) return Damaged();
  const std::string_view packed = block.substr(0, block.size() - kChecksumBytes);
  std::size_t size = 0;
  if (!snappy::GetUncompressedLength(packed.data(), packed.size(), &size)) return Damaged();
  if (size > max_bytes) return TooLarge(max_bytes);
  std::string bytes;
  if (!snappy::Uncompress(packed.data(), packed.size(), &bytes)) return Damaged();
  if (!block.ends_with(Checksum(bytes))) return Invalid("A block does not match its checksum");
  return bytes;
}

std::string CompressZstandard(std::string_view block) {
  std::string packed(ZSTD_compressBound(block.size()), '\0');
  const std::size_t size =
      ZSTD_compress(packed.data(), packed.size(), block.data(), block.size(), ZSTD_CLEVEL_DEFAULT);
  Check(ZSTD_isError(size) == 0);
  packed.resize(size);
  return packed;
}

// Streams, because Java's frames do not state their size.
Result<std::string> DecompressZstandard(std::string_view block, std::size_t max_bytes) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                     &ZSTD_freeDCtx);
  Check(context != nullptr);
  std::string bytes;
  std::array<char, 16 * kKiB> chunk{};
  ZSTD_inBuffer in{.src = block.data(), .size = block.size(), .pos = 0};
  while (true) {
    ZSTD_outBuffer out{.dst = chunk.data(), .size = chunk.size(), .pos = 0};
    const std::size_t pending = ZSTD_decompressStream(context.get(), &out, &in);
    if (ZSTD_isError(pending) != 0) return Damaged();
    if (out.pos > max_bytes - bytes.size()) return TooLarge(max_bytes);
    bytes.append(chunk.data(), out.pos);
    if (in.pos == in.size && pending == 0) return bytes;
    if (in.pos == in.size && out.pos < out.size) return Damaged();
  }
}

}  // namespace

std::string_view CodecName(Codec codec) { return kCodecNames.at(std::to_underlying(codec)); }

Result<Codec> ParseCodec(std::string_view name) {
  const auto* found = std::ranges::find(kCodecNames, name);
  if (found == kCodecNames.end()) {
    return Fail(ErrorCode::kUnsupported, "The Avro codec '{:.40}' is not supported",
                Printable(name));
  }
  return static_cast<Codec>(found - kCodecNames.begin());
}

std::string Compress(Codec codec, std::string_view block) {
  switch (codec) {
    case Codec::kNull:
      return std::string(block);
    case Codec::kDeflate:
      return DeflateRaw(block);
    case Codec::kSnappy:
      return CompressSnappy(block);
    case Codec::kZstandard:
      return CompressZstandard(block);
  }
  std::unreachable();
}

Result<std::string> Decompress(Codec codec, std::string_view block, std::size_t max_bytes) {
  switch (codec) {
    case Codec::kNull:
      if (block.size() > max_bytes) return TooLarge(max_bytes);
      return std::string(block);
    case Codec::kDeflate:
      return InflateRaw(block, max_bytes);
    case Codec::kSnappy:
      return DecompressSnappy(block, max_bytes);
    case Codec::kZstandard:
      return DecompressZstandard(block, max_bytes);
  }
  std::unreachable();
}

}  // namespace tarn::iceberg::avro
