#pragma once

#include <string_view>

#include "base/json/object.h"
#include "base/result.h"
#include "iceberg/json/writer.h"
#include "iceberg/partition_spec.h"

namespace tarn::iceberg {

// As a file has it, with an id.
Result<PartitionSpec> ReadStoredSpec(JsonObject json);

// As a request has it, where the id may be left out and is ignored.
Result<PartitionSpec> ReadSpec(JsonObject json);

// From the bare list of fields under `key`. Fields without ids are numbered in order.
Result<PartitionSpec> ReadSpecFields(JsonObject json, std::string_view key);

void Write(JsonWriter& out, const PartitionField& field);
void Write(JsonWriter& out, const PartitionSpec& spec);

}  // namespace tarn::iceberg
