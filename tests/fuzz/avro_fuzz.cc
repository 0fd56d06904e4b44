#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "base/check.h"
#include "iceberg/avro/binary.h"
#include "iceberg/avro/container.h"
#include "iceberg/avro/manifest.h"
#include "iceberg/avro/manifest_list.h"

namespace tarn::iceberg {
namespace {

void TryManifest(std::string_view bytes) {
  const auto manifest = ReadManifest(bytes, {.sequence_number = 1, .first_row_id = 1});
  Check(manifest || IsRefusal(manifest.error().code));
}

void TryList(std::string_view bytes) {
  const auto list = ReadManifestList(bytes);
  Check(list || IsRefusal(list.error().code));
  if (!list) return;
  if (const auto written = WriteManifestList(*list, {.format_version = 3})) {
    Check(ReadManifestList(*written) == *list);
  }
}

// Chance would never find a header with a schema, and so never reach the records.
std::string WithRecord(const std::string& empty_file, std::string_view record) {
  constexpr std::size_t kSyncMarkerBytes = 16;
  std::string file = empty_file;
  avro::AppendLong(file, 1);
  avro::AppendBytes(file, record);
  return file + empty_file.substr(empty_file.size() - kSyncMarkerBytes);
}

// A schema, a newline and a record. The lengths in a real header would not survive a mutation.
void TryWithOwnSchema(std::string_view bytes) {
  const std::size_t end = bytes.find('\n');
  if (end == std::string_view::npos) return;
  avro::ContainerWriter writer(bytes.substr(0, end), avro::Codec::kNull, {});
  writer.Append(bytes.substr(end + 1));
  const std::string file = std::move(writer).Finish();
  TryManifest(file);
  TryList(file);
}

void TryCodecs(std::string_view bytes) {
  using enum avro::Codec;
  constexpr std::size_t kLimit = 64 * kKiB;
  const avro::Codec codec = std::array{kDeflate, kSnappy, kZstandard}.at(bytes.size() % 3);
  const auto block = avro::Decompress(codec, bytes, kLimit);
  Check(block ? block->size() <= kLimit : IsRefusal(block.error().code));
  Check(avro::Decompress(codec, avro::Compress(codec, bytes), bytes.size()) == bytes);
}

void TryEveryWay(std::string_view bytes) {
  static const std::string manifest =
      WriteManifest({}, {.format_version = 3, .codec = avro::Codec::kNull}).value();
  static const std::string list =
      WriteManifestList({}, {.format_version = 3, .codec = avro::Codec::kNull}).value();
  TryManifest(bytes);
  TryManifest(WithRecord(manifest, bytes));
  TryList(bytes);
  TryList(WithRecord(list, bytes));
  TryWithOwnSchema(bytes);
  TryCodecs(bytes);
}

}  // namespace
}  // namespace tarn::iceberg

// Any bytes are read or refused, and a list that can be written again reads back the same.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  tarn::iceberg::TryEveryWay({reinterpret_cast<const char*>(data), size});
  return 0;
}
