#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/clock.h"
#include "base/result.h"
#include "iceberg/updates.h"
#include "iceberg/view_metadata.h"

namespace tarn::iceberg {

struct AssertViewUuid {
  std::string uuid;
};

using ViewRequirement = std::variant<AssertViewUuid>;

struct AddViewVersion {
  ViewVersion version;
};

struct SetCurrentViewVersion {
  ViewVersionId id{};
};

using ViewUpdate = std::variant<AssignUuid, UpgradeFormatVersion, SetLocation, SetProperties,
                                RemoveProperties, AddSchema, AddViewVersion, SetCurrentViewVersion>;

struct ViewCommit {
  std::vector<ViewRequirement> requirements;
  std::vector<ViewUpdate> updates;
};

// Checks the requirements, applies the updates in order and expires old versions; empty if the
// updates change nothing. A failed requirement gives kCommitConflict, and all else
// kInvalidArgument.
Result<std::optional<ViewMetadata>> Apply(const ViewMetadata& base, const ViewCommit& commit,
                                          Timestamp now);

}  // namespace tarn::iceberg
