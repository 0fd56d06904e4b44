#include "base/deflate.h"

#include <algorithm>
#include <memory>

#include <libdeflate.h>

#include "base/bytes.h"
#include "base/check.h"

namespace tarn {
namespace {

using Compress = decltype(&libdeflate_gzip_compress);
using Decompress = decltype(&libdeflate_gzip_decompress_ex);

// Inflates one stream from the front of `input` onto `output`. libdeflate works on whole buffers,
// so the room is doubled until the stream fits.
Status InflateStream(Decompress decompress, std::string_view& input, std::string& output,
                     std::size_t max_bytes) {
  thread_local const std::unique_ptr<libdeflate_decompressor,
                                     decltype(&libdeflate_free_decompressor)>
      decompressor(libdeflate_alloc_decompressor(), &libdeflate_free_decompressor);
  Check(decompressor != nullptr);

  const std::size_t start = output.size();
  for (std::size_t room = (8 * input.size()) + kKiB;; room *= 2) {
    const std::size_t capacity = std::min(start + room, max_bytes);
    // Room that is never written takes no memory, but a last move would take twice the limit.
    if (capacity > max_bytes / 4) output.reserve(max_bytes);
    std::size_t consumed = 0;
    libdeflate_result result = LIBDEFLATE_BAD_DATA;
    output.resize_and_overwrite(capacity, [&](char* buffer, std::size_t /*size*/) {
      std::size_t produced = 0;
      result = decompress(decompressor.get(), input.data(), input.size(), buffer + start,
                          capacity - start, &consumed, &produced);
      return result == LIBDEFLATE_SUCCESS ? start + produced : start;
    });
    if (result == LIBDEFLATE_SUCCESS) {
      input.remove_prefix(consumed);
      return {};
    }
    if (result != LIBDEFLATE_INSUFFICIENT_SPACE) return Invalid("Compressed data is damaged");
    if (capacity == max_bytes) {
      return Fail(ErrorCode::kTooLarge, "Data inflates to more than {} bytes", max_bytes);
    }
  }
}

std::string Deflate(Compress compress, std::string_view bytes) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(1), &libdeflate_free_compressor);
  Check(compressor != nullptr);
  std::string packed;
  // Gzip's bound is that of a raw stream plus a frame, so it serves both.
  const std::size_t bound = libdeflate_gzip_compress_bound(compressor.get(), bytes.size());
  packed.resize_and_overwrite(bound, [&](char* buffer, std::size_t /*size*/) {
    return compress(compressor.get(), bytes.data(), bytes.size(), buffer, bound);
  });
  packed.shrink_to_fit();
  return packed;
}

}  // namespace

std::string Gzip(std::string_view bytes) { return Deflate(&libdeflate_gzip_compress, bytes); }

std::string DeflateRaw(std::string_view bytes) {
  return Deflate(&libdeflate_deflate_compress, bytes);
}

std::uint32_t Crc32(std::string_view bytes) {
  return libdeflate_crc32(0, bytes.data(), bytes.size());
}

bool IsGzip(std::string_view bytes) { return bytes.starts_with("\x1f\x8b"); }

Result<std::string> Gunzip(std::string_view bytes, std::size_t max_bytes) {
  std::string output;
  // A gzip file is one or more members, end to end.
  TARN_TRY(InflateStream(&libdeflate_gzip_decompress_ex, bytes, output, max_bytes));
  while (!bytes.empty()) {
    TARN_TRY(InflateStream(&libdeflate_gzip_decompress_ex, bytes, output, max_bytes));
  }
  return output;
}

Result<std::string> InflateRaw(std::string_view bytes, std::size_t max_bytes) {
  std::string output;
  TARN_TRY(InflateStream(&libdeflate_deflate_decompress_ex, bytes, output, max_bytes));
  return output;
}

}  // namespace tarn
