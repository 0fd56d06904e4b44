#pragma once

#include "base/json/object.h"
#include "base/result.h"
#include "iceberg/json/writer.h"
#include "iceberg/schema.h"

namespace tarn::iceberg {

// Checks types and defaults, and leaves ids and names to SchemaIndex.
Result<Schema> ReadSchema(JsonObject json);

void Write(JsonWriter& out, const Type& type);
void Write(JsonWriter& out, const Field& field);
void Write(JsonWriter& out, const Schema& schema);

}  // namespace tarn::iceberg
