#include "catalog/commit.h"

#include <algorithm>
#include <ranges>

#include "catalog/metadata.h"

namespace tarn::catalog {
namespace {

template <class... Updates>
bool IsOneOf(const iceberg::TableUpdate& update) {
  return (std::holds_alternative<Updates>(update) || ...);
}

bool ChangesData(const iceberg::TableUpdate& update) {
  using namespace iceberg;
  return IsOneOf<AddSnapshot, RemoveSnapshots, SetSnapshotRef, RemoveSnapshotRef, SetStatistics,
                 RemoveStatistics, SetPartitionStatistics, RemovePartitionStatistics>(update);
}

// Upkeep goes by these, with the server's own rights.
bool GovernsExpiry(std::string_view key) {
  return key == kUpkeepProperty || key == "gc.enabled" || key.starts_with("history.expire.");
}

bool ChangesExpiry(const iceberg::TableUpdate& update) {
  if (const auto* set = std::get_if<iceberg::SetProperties>(&update)) {
    return std::ranges::any_of(std::views::keys(set->updates), GovernsExpiry);
  }
  const auto* remove = std::get_if<iceberg::RemoveProperties>(&update);
  return remove != nullptr && std::ranges::any_of(remove->removals, GovernsExpiry);
}

}  // namespace

EntryKind KindOf(const Commit& commit) {
  return std::holds_alternative<iceberg::TableCommit>(commit) ? EntryKind::kTable
                                                              : EntryKind::kView;
}

bool IsCreate(const Commit& commit) {
  const auto* table = std::get_if<iceberg::TableCommit>(&commit);
  return table != nullptr && iceberg::IsCreate(*table);
}

bool IsUnique(const Commit& commit) {
  const auto* table = std::get_if<iceberg::TableCommit>(&commit);
  if (table == nullptr) return false;
  return std::ranges::any_of(table->updates, IsOneOf<iceberg::AddSnapshot>) ||
         (IsCreate(commit) && std::ranges::any_of(table->updates, IsOneOf<iceberg::AssignUuid>));
}

// The reply to a commit holds the metadata, so each needs the right to get it.
std::vector<access::Permission> PermissionsFor(const Commit& commit) {
  const auto* table = std::get_if<iceberg::TableCommit>(&commit);
  if (table == nullptr || (std::ranges::none_of(table->updates, ChangesData) &&
                           std::ranges::none_of(table->updates, ChangesExpiry))) {
    return {access::kTablesGet, access::kTablesUpdate};
  }
  if (std::ranges::all_of(table->updates, ChangesData))
    return {access::kTablesGet, access::kTablesUpdateData};
  return {access::kTablesGet, access::kTablesUpdateData, access::kTablesUpdate};
}

}  // namespace tarn::catalog
