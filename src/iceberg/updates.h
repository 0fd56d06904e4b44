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

// Both say whether the update counts as a change, which for Java it does unless it is empty.
inline bool Edit(Properties& properties, const SetProperties& update) {
  for (const auto& [key, value] : update.updates) properties.insert_or_assign(key, value);
  return !update.updates.empty();
}

inline bool Edit(Properties& properties, const RemoveProperties& update) {
  for (const std::string& key : update.removals) properties.erase(key);
  return !update.removals.empty();
}

}  // namespace tarn::iceberg
