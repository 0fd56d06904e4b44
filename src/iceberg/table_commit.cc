#include "iceberg/table_commit.h"

#include <algorithm>
#include <map>
#include <span>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "base/uuid.h"
#include "iceberg/history_draft.h"
#include "iceberg/keyed_list.h"
#include "iceberg/layout_draft.h"
#include "iceberg/table_validation.h"

namespace tarn::iceberg {
namespace {

// Applies updates to a table. Each Apply says whether it changed anything.
class TableDraft {
 public:
  explicit TableDraft(TableMetadata& table)
      : table_(table), layout_(table), history_(table), keys_(std::move(table.encryption_keys)) {}

  Result<bool> ApplyAll(std::span<const TableUpdate> updates) {
    bool changed = false;
    for (const TableUpdate& update : updates) {
      changed |= TARN_TRY(std::visit([this](const auto& held) { return Apply(held); }, update));
    }
    return changed;
  }

  Status Finish() && {
    table_.encryption_keys = std::move(keys_).Release();
    std::move(history_).Finish();
    TARN_TRY(std::move(layout_).Finish());
    std::ignore = TARN_TRY(MetadataLogCapacity(table_.properties));
    return ValidateIdentity(table_);
  }

 private:
  template <class Update>
  Result<bool> Apply(const Update& update) {
    if constexpr (requires { layout_.Apply(update); }) {
      return layout_.Apply(update);
    } else if constexpr (requires { history_.Apply(update); }) {
      return history_.Apply(update);
    } else {
      return Edit(table_.properties, update);
    }
  }

  Result<bool> Apply(const AssignUuid& update) {
    if (!IsUuid(update.uuid)) return Invalid("Cannot assign an invalid UUID: {}", update.uuid);
    if (update.uuid == table_.uuid) return false;
    // Every Java client that holds the table would fail from then on.
    if (!table_.uuid.empty()) return Invalid("Cannot reassign uuid");
    table_.uuid = update.uuid;
    return true;
  }

  Result<bool> Apply(const UpgradeFormatVersion& update) {
    TARN_TRY(CheckSupported(update.format_version));
    if (update.format_version < table_.format_version) {
      return Invalid("Cannot downgrade v{} table to v{}", table_.format_version,
                     update.format_version);
    }
    return std::exchange(table_.format_version, update.format_version) != update.format_version;
  }

  Result<bool> Apply(const SetLocation& update) {
    return std::exchange(table_.location, StripTrailingSlashes(update.location)) != update.location;
  }

  Result<bool> Apply(const AddEncryptionKey& update) {
    if (keys_.Find(update.key.id) != nullptr) return false;
    keys_.Append(update.key);
    return true;
  }

  Result<bool> Apply(const RemoveEncryptionKey& update) { return keys_.Erase(update.id); }

  TableMetadata& table_;
  LayoutDraft layout_;
  HistoryDraft history_;
  KeyedList<EncryptionKey, &EncryptionKey::id> keys_;
};

// Leaves `table` unusable on failure.
Result<bool> Update(TableMetadata& table, std::span<const TableUpdate> updates, Timestamp now) {
  // The server's clock may have stepped backwards.
  table.last_updated = std::max(table.last_updated, now);
  TableDraft draft(table);
  const bool changed = TARN_TRY(draft.ApplyAll(updates));
  TARN_TRY(std::move(draft).Finish());
  return changed;
}

bool IsAssertCreate(const TableRequirement& requirement) {
  return std::holds_alternative<AssertCreate>(requirement);
}

int InitialFormatVersion(const TableCommit& commit) {
  for (const TableUpdate& update : commit.updates) {
    if (const auto* upgrade = std::get_if<UpgradeFormatVersion>(&update)) {
      return upgrade->format_version;
    }
  }
  return kDefaultFormatVersion;
}

}  // namespace

bool IsCreate(const TableCommit& commit) {
  return std::ranges::any_of(commit.requirements, IsAssertCreate);
}

Result<TableMetadata> ApplyCreate(const TableCommit& commit, std::string default_location,
                                  std::string default_uuid, Timestamp now) {
  if (!std::ranges::all_of(commit.requirements, IsAssertCreate)) {
    return Invalid("Invalid create requirements: assert-create must be the only one");
  }
  const bool assigns_uuid = std::ranges::any_of(commit.updates, [](const TableUpdate& update) {
    return std::holds_alternative<AssignUuid>(update);
  });
  TableMetadata table{.format_version = InitialFormatVersion(commit),
                      .uuid = assigns_uuid ? "" : std::move(default_uuid),
                      .location = StripTrailingSlashes(std::move(default_location))};
  Result<bool> updated = Update(table, commit.updates, now);
  // A new table has no other writer, so a stale counter is the request's own fault.
  if (FailedWith(updated, ErrorCode::kCommitConflict))
    return Invalid("{}", updated.error().message);
  TARN_TRY(std::move(updated));
  return table;
}

Result<std::optional<TableMetadata>> Apply(const TableMetadata& base, const TableCommit& commit,
                                           Timestamp now) {
  for (const TableRequirement& requirement : commit.requirements) {
    TARN_TRY(CheckRequirement(requirement, base));
  }
  TableMetadata table = base;
  const bool changed = TARN_TRY(Update(table, commit.updates, now));
  if (!changed) return std::nullopt;
  return table;
}

bool HasLanded(const TableMetadata& table, const TableCommit& commit) {
  std::map<SnapshotId, const Snapshot*> added;
  for (const TableUpdate& update : commit.updates) {
    if (const auto* add = std::get_if<AddSnapshot>(&update)) {
      added.emplace(add->snapshot->id, add->snapshot.get());
    }
  }
  const auto was_added = [&](const auto& stored) {
    const auto found = added.find(stored->id);
    return found != added.end() && found->second->manifest_list == stored->manifest_list &&
           found->second->manifests == stored->manifests;
  };
  return !added.empty() && std::ranges::count_if(table.snapshots, was_added) == std::ssize(added);
}

}  // namespace tarn::iceberg
