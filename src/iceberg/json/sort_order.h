#pragma once

#include "base/json/object.h"
#include "base/result.h"
#include "iceberg/json/writer.h"
#include "iceberg/sort_order.h"

namespace tarn::iceberg {

Result<SortOrder> ReadSortOrder(JsonObject json);

void Write(JsonWriter& out, const SortField& field);
void Write(JsonWriter& out, const SortOrder& order);

}  // namespace tarn::iceberg
