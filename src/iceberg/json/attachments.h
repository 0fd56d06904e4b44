#pragma once

#include "base/json/object.h"
#include "base/result.h"
#include "iceberg/json/writer.h"
#include "iceberg/table_metadata.h"

// Statistics files and encryption keys, which are checked in full and then kept as text.
namespace tarn::iceberg {

Result<StatisticsFile> ReadStatistics(JsonObject json);
Result<StatisticsFile> ReadPartitionStatistics(JsonObject json);
Result<EncryptionKey> ReadEncryptionKey(JsonObject json);

inline void Write(JsonWriter& out, const StatisticsFile& file) { out.Raw(*file.serialized); }
inline void Write(JsonWriter& out, const EncryptionKey& key) { out.Raw(*key.serialized); }

}  // namespace tarn::iceberg
