#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/clock.h"
#include "base/properties.h"
#include "base/result.h"
#include "iceberg/ids.h"
#include "iceberg/schema.h"
#include "iceberg/unknown_fields.h"
#include "iceberg/view_version.h"

namespace tarn::iceberg {

// The only one there is.
constexpr int kViewFormatVersion = 1;

struct ViewLogEntry {
  Timestamp timestamp;
  ViewVersionId version_id{};
};

// One state of a view. Copies share the large parts, which never change.
struct ViewMetadata {
  std::string uuid;
  std::string location;
  Properties properties;
  std::vector<std::shared_ptr<const Schema>> schemas;
  std::vector<std::shared_ptr<const ViewVersion>> versions;
  ViewVersionId current_version_id{};
  std::vector<ViewLogEntry> version_log;
  UnknownFields unknown;
};

// Valid metadata has one.
const ViewVersion& CurrentVersion(const ViewMetadata& view);

Status CheckViewFormatVersion(int format_version);

// Refuses what Java cannot load or use.
Status Validate(const ViewMetadata& view);

struct ViewDefinition {
  Schema schema;
  ViewVersion version;
  Properties properties;
};

// The schema gets id 0 and the version id 1, whatever the definition says.
Result<ViewMetadata> NewView(const ViewDefinition& definition, std::string location,
                             std::string uuid, Timestamp now);

}  // namespace tarn::iceberg
