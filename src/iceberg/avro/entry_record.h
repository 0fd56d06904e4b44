#pragma once

#include <string_view>

#include "base/result.h"
#include "iceberg/avro/binding.h"
#include "iceberg/avro/manifest.h"

namespace tarn::iceberg::avro {

// The specification's `manifest_entry`. The arguments, as in ManifestOptions, shape only what it
// writes: it reads every format and every partition tuple.
Result<Binding<ManifestEntry>> ManifestEntryRecord(int format_version,
                                                   std::string_view partition_avro_fields);

}  // namespace tarn::iceberg::avro
