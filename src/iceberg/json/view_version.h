#pragma once

#include "base/json/object.h"
#include "base/result.h"
#include "iceberg/json/writer.h"
#include "iceberg/view_version.h"

namespace tarn::iceberg {

Result<ViewVersion> ReadViewVersion(JsonObject json);

void Write(JsonWriter& out, const ViewRepresentation& representation);
void Write(JsonWriter& out, const ViewVersion& version);

}  // namespace tarn::iceberg
