#pragma once

#include <span>
#include <vector>

#include "iceberg/avro/manifest.h"
#include "iceberg/table_metadata.h"

namespace tarn::snapshots {

// The type of each of a spec's values, by the latest schema that has its source column. Fails with
// kUnsupported on an unknown transform.
Result<std::vector<iceberg::PrimitiveType>> PartitionTypes(const iceberg::TableMetadata& table,
                                                           const iceberg::PartitionSpec& spec);

// What a manifest says of its table. `types` are those of the spec's fields.
iceberg::ManifestOptions OptionsFor(const iceberg::TableMetadata& table,
                                    const iceberg::PartitionSpec& spec,
                                    std::span<const iceberg::PrimitiveType> types);

}  // namespace tarn::snapshots
