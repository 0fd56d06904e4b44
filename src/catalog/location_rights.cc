#include "catalog/location_rights.h"

#include <algorithm>
#include <vector>

#include "base/uuid.h"
#include "catalog/dropped.h"
#include "store/namespaces.h"

namespace tarn::catalog {
namespace {

// The owners of `location`, or none if one of `own` is nearer than any.
Result<std::vector<access::Scope>> OwnersOf(const Backend& backend, store::Transaction& tx,
                                            const Location& location,
                                            std::span<const Location> own) {
  for (std::optional<Location> at = location; at; at = at->Parent()) {
    std::vector<access::Scope> owners = TARN_TRY(OwnersAt(backend, tx, *at));
    if (!owners.empty() || std::ranges::contains(own, *at)) return owners;
  }
  return {};
}

Status RequireOnOwners(const Backend& backend, const Call& call,
                       const access::Permission& permission, std::span<const access::Scope> owners,
                       const Location& location) {
  for (const access::Scope& scope : owners) {
    TARN_TRY(backend.authorizer.Require(call.caller, permission, scope,
                                        "the table that owns " + location.uri()));
  }
  return {};
}

}  // namespace

Result<access::Scope> ScopeOf(const Backend& backend, store::Transaction& tx,
                              const store::Claimant& owner) {
  access::Scope scope{.entry = owner.entry};
  scope.project = TARN_TRY(backend.registry.Find(owner.catalog))->project;
  scope.namespaces = TARN_TRY(store::NamespaceAncestry(tx, owner.space));
  return scope;
}

Result<std::vector<access::Scope>> OwnersAt(const Backend& backend, store::Transaction& tx,
                                            const Location& folder) {
  std::vector<access::Scope> owners;
  for (const store::Claimant& claimant : TARN_TRY(store::ClaimantsOf(tx, folder.uri()))) {
    owners.push_back(TARN_TRY(ScopeOf(backend, tx, claimant)));
  }
  for (const store::DroppedRecord& dropped : TARN_TRY(store::DroppedAt(tx, folder.uri()))) {
    if (!dropped.purge) continue;
    owners.push_back(ScopeOf(*TARN_TRY(backend.registry.Find(dropped.catalog)), dropped));
  }
  return owners;
}

Status RequireRightToChoose(const Backend& backend, store::Transaction& tx, const Call& call,
                            const LocationChoice& choice) {
  std::vector<Location> own;
  if (choice.given && std::ranges::contains(choice.folders, *choice.given))
    own.push_back(*choice.given);
  for (const Location& folder : choice.folders) {
    if (folder != choice.given) {
      TARN_TRY(backend.registry.RequireStorageRights(call.caller, folder, Registry::Use::kWrite));
    }
    const std::vector<access::Scope> owners = TARN_TRY(OwnersOf(backend, tx, folder, own));
    if (choice.chooser && std::ranges::contains(owners, choice.chooser, &access::Scope::entry))
      continue;
    TARN_TRY(RequireOnOwners(backend, call, access::kTablesUpdateData, owners, folder));
  }
  return {};
}

Status RequireRightToReturn(const Backend& backend, store::Transaction& tx, const Call& call,
                            store::EntryId dropped, std::string_view uuid) {
  std::vector<Location> folders;
  LocationChoice choice{.chooser = dropped};
  for (const std::string& uri : TARN_TRY(store::LocationsOfDropped(tx, dropped))) {
    folders.push_back(TARN_TRY(Location::Parse(uri)));
    if (IsUuid(uuid) && uri.ends_with(uuid)) choice.given = folders.back();
  }
  choice.folders = folders;
  return RequireRightToChoose(backend, tx, call, choice);
}

Status RequireRightToRead(const Backend& backend, store::Transaction& tx, const Call& call,
                          const Location& file, std::optional<store::EntryId> reader) {
  TARN_TRY(backend.registry.RequireStorageRights(call.caller, file, Registry::Use::kRead));
  std::vector<access::Scope> owners = TARN_TRY(OwnersOf(backend, tx, file, {}));
  const bool is_own =
      std::erase_if(owners, [&](const access::Scope& owner) { return owner.entry == reader; }) > 0;
  if (call.own_files_only && !is_own) {
    return Fail(ErrorCode::kForbidden, "A policy's upkeep reads only the table's own files, not {}",
                file.uri());
  }
  if (call.own_files_only && !owners.empty() &&
      TARN_TRY(store::LocationsOf(tx, *reader)).size() > 1) {
    return Fail(ErrorCode::kForbidden,
                "A policy's upkeep could carry another table's rows out of the shared folder {}",
                file.uri());
  }
  return RequireOnOwners(backend, call, access::kTablesGetData, owners, file);
}

}  // namespace tarn::catalog
