#include "iceberg/view_draft.h"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <ranges>
#include <utility>

#include "iceberg/integer_property.h"
#include "iceberg/schema_index.h"

namespace tarn::iceberg {
namespace {

constexpr std::string_view kHistorySizeProperty = "version.history.num-entries";
constexpr int kDefaultHistorySize = 10;

// Keeps the current version and the newest others, and the log since the last one dropped.
void ExpireVersions(ViewMetadata& view, std::size_t count_to_keep) {
  if (view.versions.size() <= count_to_keep) return;
  std::ranges::sort(view.versions, std::greater(), [&](const auto& version) {
    return std::pair(version->id == view.current_version_id, version->id);
  });
  view.versions.resize(count_to_keep);

  std::set<ViewVersionId> kept;
  for (const auto& version : view.versions) kept.insert(version->id);
  std::vector<ViewLogEntry>& log = view.version_log;
  const auto last_expired = std::ranges::find_if(
      std::views::reverse(log),
      [&](const ViewLogEntry& entry) { return !kept.contains(entry.version_id); });
  log.erase(log.begin(), last_expired.base());
}

}  // namespace

ViewDraft::ViewDraft(ViewMetadata base, Timestamp now)
    : view_(std::move(base)),
      now_(now),
      schemas_("schema", std::move(view_.schemas)),
      versions_("view version", std::move(view_.versions)) {}

Result<bool> ViewDraft::ApplyAll(std::span<const ViewUpdate> updates) {
  bool changed = false;
  for (const ViewUpdate& update : updates) {
    changed |= TARN_TRY(std::visit([this](const auto& held) { return this->Apply(held); }, update));
  }
  return changed;
}

Result<ViewMetadata> ViewDraft::Finish() && {
  const int history_size =
      TARN_TRY(IntegerProperty(view_.properties, kHistorySizeProperty, kDefaultHistorySize));
  if (history_size <= 0) {
    return Invalid("{} must be positive but was {}", kHistorySizeProperty, history_size);
  }
  view_.schemas = std::move(schemas_).Release();
  view_.versions = std::move(versions_).Release();
  if (log_entry_) view_.version_log.push_back(*log_entry_);
  const std::size_t needed = added_.size() + (added_.contains(view_.current_version_id) ? 0 : 1);
  ExpireVersions(view_, std::max<std::size_t>(history_size, needed));
  return std::move(view_);
}

Result<bool> ViewDraft::Apply(const AssignUuid& update) const {
  if (update.uuid != view_.uuid) return Invalid("Cannot reassign uuid");
  return false;
}

Result<bool> ViewDraft::Apply(const UpgradeFormatVersion& update) {
  TARN_TRY(CheckViewFormatVersion(update.format_version));
  return false;
}

Result<bool> ViewDraft::Apply(const SetLocation& update) {
  if (update.location.empty()) return Invalid("A view's location must not be empty");
  return std::exchange(view_.location, update.location) != update.location;
}

Result<bool> ViewDraft::Apply(const SetProperties& update) {
  return Edit(view_.properties, update);
}

Result<bool> ViewDraft::Apply(const RemoveProperties& update) {
  return Edit(view_.properties, update);
}

Result<bool> ViewDraft::Apply(const AddSchema& update) {
  TARN_TRY(SchemaIndex::Build(update.schema));
  const SchemaId id = TARN_TRY(schemas_.NextId(SchemaId{0}));
  return schemas_.Add(update.schema, id);
}

Result<bool> ViewDraft::Apply(const AddViewVersion& update) {
  ViewVersion version = update.version;
  version.schema_id = TARN_TRY(schemas_.Resolve(version.schema_id));
  if (schemas_.Find(version.schema_id) == nullptr) {
    return Invalid("Cannot add version with unknown schema: {}", version.schema_id);
  }
  const std::multiset<std::string> dialects = Dialects(version);
  if (const auto repeated = std::ranges::adjacent_find(dialects); repeated != dialects.end()) {
    return Invalid("Invalid view version: Cannot add multiple queries for dialect {}", *repeated);
  }
  const ViewVersionId id = TARN_TRY(versions_.NextId(version.id));
  if (!versions_.Add(std::move(version), id)) return false;
  added_.insert(id);
  return true;
}

Result<bool> ViewDraft::Apply(const SetCurrentViewVersion& update) {
  const ViewVersionId id = TARN_TRY(versions_.Resolve(update.id));
  if (id == view_.current_version_id) return false;
  const ViewVersion* version = versions_.Find(id);
  if (version == nullptr) return Invalid("Cannot set current version to unknown version: {}", id);
  if (schemas_.Find(version->schema_id) == nullptr) {
    return Invalid("Cannot set current version to {}: its schema is unknown", id);
  }
  view_.current_version_id = id;
  log_entry_ = {.timestamp = added_.contains(id) ? version->timestamp : now_, .version_id = id};
  return true;
}

}  // namespace tarn::iceberg
