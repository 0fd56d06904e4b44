#pragma once

#include <optional>
#include <set>
#include <span>

#include "base/clock.h"
#include "base/result.h"
#include "iceberg/registry.h"
#include "iceberg/view_commit.h"
#include "iceberg/view_metadata.h"

namespace tarn::iceberg {

// A view in the middle of a commit. After a failure it is good for nothing.
class ViewDraft {
 public:
  ViewDraft(ViewMetadata base, Timestamp now);

  // Says whether the updates changed anything.
  Result<bool> ApplyAll(std::span<const ViewUpdate> updates);

  // Logs the new current version, and expires old ones. The view must have a current version.
  Result<ViewMetadata> Finish() &&;

 private:
  Result<bool> Apply(const AssignUuid& update) const;
  static Result<bool> Apply(const UpgradeFormatVersion& update);
  Result<bool> Apply(const SetLocation& update);
  Result<bool> Apply(const SetProperties& update);
  Result<bool> Apply(const RemoveProperties& update);
  Result<bool> Apply(const AddSchema& update);
  Result<bool> Apply(const AddViewVersion& update);
  Result<bool> Apply(const SetCurrentViewVersion& update);

  ViewMetadata view_;  // Without its schemas and versions.
  Timestamp now_;
  Registry<Schema> schemas_;
  Registry<ViewVersion> versions_;
  std::set<ViewVersionId> added_;
  std::optional<ViewLogEntry> log_entry_;
};

}  // namespace tarn::iceberg
