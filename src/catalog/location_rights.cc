#include "catalog/location_rights.h"

#include <algorithm>
#include <vector>

#include "catalog/dropped.h"
#include "store/namespaces.h"

namespace tarn::catalog {
namespace {

// The owners of `location`, or none if one of `own` is nearer than any. A dropped table that waits
// for its purge is still an owner, unless a table has taken its place.
Result<std::vector<access::Scope>> OwnersOf(const Backend& backend, store::Transaction& tx,
                                            const Location& location,
                                            std::span<const Location> own) {
  std::vector<access::Scope> owners;
  for (std::optional<Location> at = location; at && owners.empty(); at = at->Parent()) {
    for (const store::Claimant& claimant : TARN_TRY(store::ClaimantsOf(tx, at->uri()))) {
      owners.push_back(TARN_TRY(ScopeOf(backend, tx, claimant)));
    }
    if (!owners.empty() || std::ranges::contains(own, *at)) break;
    for (const store::DroppedRecord& dropped : TARN_TRY(store::DroppedAt(tx, at->uri()))) {
      if (!dropped.purge) continue;
      owners.push_back(ScopeOf(*TARN_TRY(backend.registry.Find(dropped.catalog)), dropped));
    }
  }
  return owners;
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
  return RequireOnOwners(backend, call, access::kTablesGetData, owners, file);
}

}  // namespace tarn::catalog
