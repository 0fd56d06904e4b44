#pragma once

#include <string>
#include <vector>

#include "base/properties.h"
#include "iceberg/schema.h"

// The updates that tables and views have in common.
namespace tarn::iceberg {

struct AssignUuid {
  std::string uuid;
};

struct UpgradeFormatVersion {
  int format_version = 0;
};

// The schema's own id is ignored: it gets that of an equal schema, or else the next one.
struct AddSchema {
  Schema schema;
};

struct SetLocation {
  std::string location;
};

struct SetProperties {
  Properties updates;
};

struct RemoveProperties {
  std::vector<std::string> removals;
};

}  // namespace tarn::iceberg
