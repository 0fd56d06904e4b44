#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/check.h"
#include "iceberg/avro/manifest.h"
#include "iceberg/avro/manifest_list.h"

// Any bytes are read or refused, and a list that can be written again reads back the same.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using tarn::Check;
  namespace iceberg = tarn::iceberg;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);

  const auto manifest = iceberg::ReadManifest(bytes, {.sequence_number = 1, .first_row_id = 1});
  Check(manifest || IsRefusal(manifest.error().code));

  const auto list = iceberg::ReadManifestList(bytes);
  Check(list || IsRefusal(list.error().code));
  if (!list) return 0;
  if (const auto written = WriteManifestList(*list, {.format_version = 3})) {
    Check(iceberg::ReadManifestList(*written) == *list);
  }
  return 0;
}
