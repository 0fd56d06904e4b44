#include "catalog/deleter.h"

#include <algorithm>

#include "base/text.h"
#include "base/uuid.h"
#include "catalog/metadata_files.h"
#include "catalog/reach.h"
#include "store/dropped.h"
#include "store/imports.h"

namespace tarn::catalog {

bool AllowsDeletion(const Metadata& metadata) {
  return EqualsIgnoringAsciiCase(
      FindProperty(PropertiesOf(metadata), "gc.enabled").value_or("true"), "true");
}

Result<Deleter> Deleter::For(const Backend& backend, std::optional<store::EntryId> self,
                             std::string_view uuid, std::span<const std::string> locations,
                             Depth depth, const Proceed& proceed) {
  Deleter deleter(backend);
  for (const std::string& uri : locations)
    deleter.locations_.insert(TARN_TRY(Location::Parse(uri)));
  const auto neighbours = TARN_TRY(
      backend.store.Read([&](store::Transaction& tx) { return deleter.Neighbours(tx, uuid); }));
  std::set<std::optional<store::EntryId>> seen = {self};
  for (const store::Claimant& neighbour : neighbours) {
    if (seen.insert(neighbour.entry).second)
      TARN_TRY(deleter.SpareFilesOf(neighbour, depth, proceed));
  }
  return deleter;
}

Result<bool> Deleter::Owns(const Location& file) {
  const std::optional<Location> folder = file.Parent();
  if (!folder || !Encloses(*folder)) return false;
  if (const auto known = owned_folders_.find(*folder); known != owned_folders_.end()) {
    return known->second;
  }
  const bool owned = TARN_TRY(
      backend_.store.Read([&](store::Transaction& tx) { return OwnsFolder(tx, *folder); }));
  owned_folders_.emplace(*folder, owned);
  return owned;
}

Result<bool> Deleter::MayDelete(const Location& file) {
  return spared_.contains(file) ? false : Owns(file);
}

Status Deleter::Delete(const Location& file) {
  if (!TARN_TRY(MayDelete(file))) return {};
  // A refusal means a link or a folder where a file was named, which is not ours to delete.
  const Status removed = backend_.files.Remove(file);
  return removed || IsRefusal(removed.error().code) ? Status() : removed;
}

Result<std::vector<store::Claimant>> Deleter::Neighbours(store::Transaction& tx,
                                                         std::string_view uuid) const {
  std::vector<store::Claimant> neighbours = TARN_TRY(store::RegistrationsOf(tx, uuid));
  std::vector<store::DroppedRecord> dropped = TARN_TRY(store::DroppedWithUuid(tx, uuid));
  for (const Location& location : locations_) {
    // A folder that Tarn made up for this table has nothing of an import that lies around it.
    const bool is_fresh = IsUuid(uuid) && location.uri().contains(uuid);
    for (std::optional<Location> at = location; at; at = at->Parent()) {
      if ((at == location || !is_fresh) && TARN_TRY(store::IsHeld(tx, at->uri()))) {
        return Invalid("{} was imported, and has not been handed over", at->uri());
      }
      neighbours.append_range(TARN_TRY(store::ClaimantsOf(tx, at->uri())));
      dropped.append_range(TARN_TRY(store::DroppedAt(tx, at->uri())));
    }
  }
  for (const store::DroppedRecord& each : dropped) {
    neighbours.push_back({.entry = each.entry.id, .catalog = each.catalog});
  }
  return neighbours;
}

Status Deleter::SpareFilesOf(const store::Claimant& neighbour, Depth depth,
                             const Proceed& proceed) {
  bool is_dropped = false;
  const auto find = [&](store::Transaction& tx) -> Result<std::optional<store::EntryRecord>> {
    const auto dropped = TARN_TRY(store::FindDropped(tx, neighbour.entry));
    is_dropped = dropped.has_value();
    return dropped ? dropped->entry : store::GetEntry(tx, neighbour.entry);
  };
  const std::optional<store::EntryRecord> record = TARN_TRY(backend_.store.Read(find));
  if (!record) return {};
  const CatalogPtr catalog = TARN_TRY(backend_.registry.Find(neighbour.catalog));

  Walk walk{.visit = [&](const Location& file) {
    if (Encloses(file)) spared_.insert(file);
    return Status();
  }};
  if (depth != Depth::kMetadataFiles) {
    walk.may_read = [&](const Location& /*file*/) {
      return proceed().transform([] { return true; });
    };
  }
  const std::string& file = record->metadata_location;
  const Result<Blind> blind =
      ReadMetadataFile(backend_.files, *catalog, record->kind, file)
          .and_then([&](const Metadata& metadata) {
            return WalkFiles(backend_.files, *catalog, metadata, file, walk);
          });
  if (blind && blind->missing == 0 && blind->unreadable == 0) return {};

  // What seems to be missing may only have been replaced, by a commit during the walk.
  const std::optional<store::EntryRecord> after = TARN_TRY(backend_.store.Read(find));
  if (!after || after->version != record->version) {
    return Fail(ErrorCode::kOverloaded, "{}, which shares the location, is changing", record->name);
  }
  // Its engine has purged it, so it cannot be restored.
  if (is_dropped && FailedWith(blind, ErrorCode::kNotFound)) return {};
  if (!blind) return std::unexpected(blind.error());
  if (blind->unreadable == 0 && (is_dropped || depth != Depth::kAllFilesOfWholeTables)) return {};
  return Invalid("{}, which shares the location, has manifests that cannot be read", record->name);
}

bool Deleter::Encloses(const Location& file) const {
  return std::ranges::any_of(locations_, [&](const Location& own) { return own.Contains(file); });
}

Result<bool> Deleter::OwnsFolder(store::Transaction& tx, const Location& folder) const {
  for (std::optional<Location> at = folder; at && !locations_.contains(*at); at = at->Parent()) {
    if (TARN_TRY(store::IsHeld(tx, at->uri()))) return false;
    if (!TARN_TRY(store::ClaimantsOf(tx, at->uri())).empty()) return false;
    if (!TARN_TRY(store::DroppedAt(tx, at->uri())).empty()) return false;
  }
  return true;
}

}  // namespace tarn::catalog
