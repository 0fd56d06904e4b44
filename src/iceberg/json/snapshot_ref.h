#pragma once

#include "base/json/object.h"
#include "base/result.h"
#include "iceberg/json/writer.h"
#include "iceberg/table_metadata.h"

namespace tarn::iceberg {

// Keeps no unknown fields, because an update has the ref's fields among its own.
Result<SnapshotRef> ReadRef(JsonObject json);

// The `refs` of a file.
Result<SnapshotRefs> ReadRefs(JsonObject json);

void Write(JsonWriter& out, const SnapshotRef& ref);
void Write(JsonWriter& out, const SnapshotRefs& refs);

}  // namespace tarn::iceberg
