#pragma once

#include "base/json/object.h"
#include "base/result.h"
#include "iceberg/table_commit.h"
#include "iceberg/table_metadata.h"
#include "iceberg/view_commit.h"
#include "iceberg/view_metadata.h"

// The format's share of REST request bodies. Names, identifiers and a new object's location are
// left to the caller. The results keep no reference to `request`.
namespace tarn::iceberg {

// Reads `schema`, `partition-spec`, `write-order` and `properties`.
Result<TableDefinition> ParseTableDefinition(JsonObject request);

// Reads `requirements` and `updates`.
Result<TableCommit> ParseTableCommit(JsonObject request);

// Reads `schema`, `view-version` and `properties`.
Result<ViewDefinition> ParseViewDefinition(JsonObject request);

// Reads `requirements` and `updates`.
Result<ViewCommit> ParseViewCommit(JsonObject request);

}  // namespace tarn::iceberg
