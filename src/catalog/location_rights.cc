#include "catalog/location_rights.h"

#include <algorithm>
#include <vector>

#include "store/namespaces.h"

namespace tarn::catalog {
namespace {

// The owners of `location`, or none if one of `own` is nearer than any.
Result<std::vector<store::Claimant>> OwnersOf(store::Transaction& tx, const Location& location,
                                              std::span<const Location> own) {
  for (std::optional<Location> at = location; at; at = at->Parent()) {
    std::vector<store::Claimant> owners = TARN_TRY(store::ClaimantsOf(tx, at->uri()));
    if (!owners.empty() || std::ranges::contains(own, *at)) return owners;
  }
  return {};
}

Status RequireOnOwners(const Backend& backend, store::Transaction& tx, const Call& call,
                       const access::Permission& permission,
                       std::span<const store::Claimant> owners, const Location& location) {
  for (const store::Claimant& owner : owners) {
    const access::Scope scope = TARN_TRY(ScopeOf(backend, tx, owner));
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
    const std::vector<store::Claimant> owners = TARN_TRY(OwnersOf(tx, folder, own));
    if (choice.chooser && std::ranges::contains(owners, *choice.chooser, &store::Claimant::entry))
      continue;
    TARN_TRY(RequireOnOwners(backend, tx, call, access::kTablesUpdateData, owners, folder));
  }
  return {};
}

Status RequireRightToRead(const Backend& backend, store::Transaction& tx, const Call& call,
                          const Location& file, std::optional<store::EntryId> reader) {
  TARN_TRY(backend.registry.RequireStorageRights(call.caller, file, Registry::Use::kRead));
  std::vector<store::Claimant> owners = TARN_TRY(OwnersOf(tx, file, {}));
  std::erase_if(owners, [&](const store::Claimant& owner) { return owner.entry == reader; });
  return RequireOnOwners(backend, tx, call, access::kTablesGetData, owners, file);
}

}  // namespace tarn::catalog
