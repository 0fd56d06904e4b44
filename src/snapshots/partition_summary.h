#pragma once

#include <span>
#include <vector>

#include "iceberg/avro/manifest.h"
#include "iceberg/table_metadata.h"

namespace tarn::snapshots {

// Gives each tuple the spec's order and `types`, which may be wider than when it was written.
// Returns the range of each field.
Result<std::vector<iceberg::FieldSummary>> ConformTuples(
    std::vector<iceberg::ManifestEntry>& entries, const iceberg::PartitionSpec& spec,
    std::span<const iceberg::PrimitiveType> types);

}  // namespace tarn::snapshots
