#include "catalog/purge.h"

#include <algorithm>

#include "base/log.h"
#include "catalog/deleter.h"
#include "catalog/locations.h"
#include "catalog/metadata_files.h"
#include "catalog/reach.h"
#include "store/purges.h"

namespace tarn::catalog {
namespace {

Status Purge(const Backend& backend, Borrowings& borrowings, const store::PurgeRecord& purge,
             const std::stop_token& stop, const store::Lease& lease) {
  // A catalog outlasts its purges, so it is missing only until this server hears of it.
  const CatalogPtr catalog = backend.registry.Find(purge.catalog).value_or(nullptr);
  if (!catalog) return Fail(ErrorCode::kOverloaded, "its catalog is new");
  const Metadata metadata = TARN_TRY(
      ReadMetadataFile(backend.files, *catalog, EntryKind::kTable, purge.metadata_location));
  if (!AllowsDeletion(metadata)) return Invalid("gc.enabled is false");

  const auto proceed = [&]() -> Status {
    if (stop.stop_requested()) return Fail(ErrorCode::kOverloaded, "shutting down");
    if (!lease.IsHeld()) return Fail(ErrorCode::kOverloaded, "its lease has ended");
    return {};
  };
  Deleter deleter = TARN_TRY(Deleter::For(backend, std::nullopt, UuidOf(metadata), purge.locations,
                                          Deleter::Depth::kAllFiles, proceed));
  const FileNames borrowed = TARN_TRY(borrowings.Into(FoldersOf(metadata), std::nullopt, proceed));
  const Walk walk{.may_read = [&](const Location& file) { return deleter.Owns(file); },
                  .visit = [&](const Location& file) -> Status {
                    TARN_TRY(proceed());
                    return borrowed.contains(std::string(file.name())) ? Status()
                                                                       : deleter.Delete(file);
                  }};
  const Blind blind =
      TARN_TRY(WalkFiles(backend.files, *catalog, metadata, purge.metadata_location, walk));
  if (blind.unreadable > 0) {
    LogWarning("the purge of {} left {} manifests that are damaged or not its own, and their files",
               purge.table, blind.unreadable);
  }
  return {};
}

}  // namespace

Status RequireNotBeingPurged(store::Transaction& tx, std::span<const Location> folders) {
  for (const store::PurgeRecord& purge : TARN_TRY(store::ListPurges(tx))) {
    for (const std::string& uri : purge.locations) {
      const Location purged = TARN_TRY(Location::Parse(uri));
      const auto overlaps = [&](const Location& folder) {
        return folder.Contains(purged) || purged.Contains(folder);
      };
      if (std::ranges::any_of(folders, overlaps)) {
        return Fail(ErrorCode::kOverloaded, "A table at that location is still being purged");
      }
    }
  }
  return {};
}

Status RunPurges(const Backend& backend, Borrowings& borrowings, const std::stop_token& stop) {
  for (const store::PurgeRecord& purge : TARN_TRY(backend.store.Read(&store::ListPurges))) {
    if (stop.stop_requested()) break;
    const auto lease = TARN_TRY(
        backend.store.peers().TryLease(fmt::format("purge {}", std::to_underlying(purge.id))));
    const auto is_pending = [&](store::Transaction& tx) { return store::HasPurge(tx, purge.id); };
    if (!lease || !TARN_TRY(backend.store.Read(is_pending))) continue;
    const Status purged = Purge(backend, borrowings, purge, stop, *lease);
    if (!purged && !IsRefusal(purged.error().code)) {
      LogWarning("the purge of {} will go on later: {}", purge.table, purged.error().message);
      continue;
    }
    if (!purged) LogWarning("the files of {} stay: {}", purge.table, purged.error().message);
    TARN_TRY(backend.store.Write(
        [&](store::Transaction& tx) { return store::DeletePurge(tx, purge.id); }));
  }
  return {};
}

}  // namespace tarn::catalog
