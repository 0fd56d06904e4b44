// Tarn reads a Puffin file only where a manifest locates a deletion vector, and never its footer.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include <fuzzer/FuzzedDataProvider.h>
#include <roaring/roaring64.h>

#include "base/check.h"
#include "base/deflate.h"
#include "scan/deletion_vector.h"

namespace tarn::scan {
namespace {

using Positions = std::vector<std::int64_t>;

constexpr std::string_view kFileMagic = "PFA1";

std::string BigEndian(std::size_t word) {
  return {static_cast<char>(word >> 24U), static_cast<char>(word >> 16U),
          static_cast<char>(word >> 8U), static_cast<char>(word)};
}

Result<Positions> Read(std::string_view puffin, const iceberg::DataFile& vector) {
  Result<Positions> positions = ReadDeletionVector(puffin, vector);
  Check(positions
            ? std::ssize(*positions) == vector.record_count &&
                  std::ranges::adjacent_find(*positions, std::greater_equal()) == positions->end()
            : IsRefusal(positions.error().code));
  return positions;
}

// The frame is made here, since a fuzzer cannot guess a checksum.
Result<Positions> ReadFramed(std::string_view bitmap, std::int64_t count) {
  const std::string body = std::string("\xd1\xd3\x39\x64").append(bitmap);
  const std::string blob = BigEndian(body.size()) + body + BigEndian(Crc32(body));
  return Read(std::string(kFileMagic) + blob, {.record_count = count,
                                               .content_offset = std::ssize(kFileMagic),
                                               .content_size_in_bytes = std::ssize(blob)});
}

// Strides and lengths such that arrays, runs and bit sets all come up.
Positions SomePositions(FuzzedDataProvider& input) {
  std::set<std::int64_t> positions;
  for (int left = input.ConsumeIntegralInRange(0, 5); left > 0; --left) {
    const auto first = input.ConsumeIntegralInRange<std::int64_t>(0, std::int64_t{1} << 33U);
    const auto stride = input.ConsumeIntegralInRange<std::int64_t>(1, 3);
    const std::int64_t length = input.PickValueInArray({1, 2, 9, 70, 4200});
    for (std::int64_t i = 0; i < length; ++i) positions.insert(first + (i * stride));
  }
  return {positions.begin(), positions.end()};
}

std::string BitmapOf(const Positions& positions) {
  using namespace roaring::api;
  const std::unique_ptr<roaring64_bitmap_t, decltype(&roaring64_bitmap_free)> bitmap(
      roaring64_bitmap_create(), &roaring64_bitmap_free);
  for (const std::int64_t position : positions) {
    roaring64_bitmap_add(bitmap.get(), static_cast<std::uint64_t>(position));
  }
  roaring64_bitmap_run_optimize(bitmap.get());
  std::string bytes(roaring64_bitmap_portable_size_in_bytes(bitmap.get()), '\0');
  roaring64_bitmap_portable_serialize(bitmap.get(), bytes.data());
  return bytes;
}

// CRoaring reports no coverage, so nothing would lead the fuzzer to a bitmap that is nearly right.
void TryDamaged(FuzzedDataProvider& input) {
  const Positions positions = SomePositions(input);
  std::string bitmap = BitmapOf(positions);
  Check(ReadFramed(bitmap, std::ssize(positions)) == positions);
  for (int left = 8; left > 0 && input.remaining_bytes() > 0; --left) {
    const auto at = input.ConsumeIntegralInRange<std::size_t>(0, bitmap.size() - 1);
    bitmap[at] = input.ConsumeIntegral<char>();
    static_cast<void>(ReadFramed(bitmap, std::ssize(positions)));
  }
}

void TryRaw(FuzzedDataProvider& input) {
  const iceberg::DataFile vector{.record_count = input.ConsumeIntegral<std::uint8_t>(),
                                 .content_offset = input.ConsumeIntegral<std::int64_t>(),
                                 .content_size_in_bytes = input.ConsumeIntegral<std::int64_t>()};
  const std::string bytes = input.ConsumeRemainingBytesAsString();
  static_cast<void>(Read(bytes, vector));
  static_cast<void>(ReadFramed(bytes, vector.record_count));
}

}  // namespace
}  // namespace tarn::scan

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  FuzzedDataProvider input(data, size);
  if (input.ConsumeBool()) {
    tarn::scan::TryDamaged(input);
  } else {
    tarn::scan::TryRaw(input);
  }
  return 0;
}
