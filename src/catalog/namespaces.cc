#include "catalog/namespaces.h"

#include <set>
#include <utility>

#include "access/policies.h"
#include "catalog/location_rights.h"
#include "catalog/locations.h"
#include "store/json_columns.h"

namespace tarn::catalog {
namespace {

using store::Transaction;

Status ValidateSize(const Properties& properties) {
  std::size_t bytes = 0;
  for (const auto& [key, value] : properties) bytes += key.size() + value.size();
  if (bytes <= kMaxNamespacePropertyBytes) return {};
  return Fail(ErrorCode::kTooLarge, "A namespace's properties can hold at most {} MiB",
              kMaxNamespacePropertyBytes / kMiB);
}

}  // namespace

template <class Work>
Status Namespaces::ChangeWithPolicy(const Call& call, const Work& work) {
  return journal_.Once(call, [&]() -> Status {
    std::optional<access::Scope> owned;
    Status written = backend_.store.Write([&](Transaction& tx) { return work(tx, owned); });
    if (owned) TARN_TRY(backend_.authorizer.ReloadPolicy(*owned));
    return written;
  });
}

Status Namespaces::Create(const Call& call, const NamespaceName& name, const Properties& properties,
                          const std::optional<Bindings>& bindings) {
  TARN_TRY(ValidateName(name));
  TARN_TRY(ValidateSize(properties));
  return ChangeWithPolicy(call, [&](Transaction& tx, auto& owned) {
    return Insert(tx, call, name, {.properties = properties, .bindings = bindings}, owned);
  });
}

Result<Namespace> Namespaces::Load(const Call& call, const NamespaceName& name) const {
  return backend_.store.Read([&](Transaction& tx) -> Result<Namespace> {
    NamespacePath path =
        TARN_TRY(Resolver(backend_, tx, call).Namespace(name, access::kNamespacesGet));
    Properties properties = TARN_TRY(store::NamespaceProperties(tx, path.last()));
    return Namespace{.name = std::move(path.spelling), .properties = std::move(properties)};
  });
}

Result<NamespaceDetails> Namespaces::LoadDetails(const Call& call,
                                                 const NamespaceName& name) const {
  return backend_.store.Read([&](Transaction& tx) -> Result<NamespaceDetails> {
    const NamespacePath path =
        TARN_TRY(Resolver(backend_, tx, call).Namespace(name, access::kNamespacesGet));
    return DetailsOf(tx, call, path);
  });
}

Result<Properties> Namespaces::PropertiesAround(const Entry& entry) const {
  return backend_.store.Read(
      [&](Transaction& tx) { return store::NamespaceProperties(tx, entry.record.namespace_id); });
}

Result<NamespaceDetails> Namespaces::Replace(const Call& call, const NamespaceName& name,
                                             const std::optional<std::string>& tag,
                                             const Plan& plan) {
  NamespaceDetails details;
  TARN_TRY(ChangeWithPolicy(call, [&](Transaction& tx, auto& owned) -> Status {
    const Resolver resolver(backend_, tx, call);
    const NamespacePath path = TARN_TRY(resolver.Namespace(name, access::kNamespacesUpdate));
    TARN_TRY(resolver.Namespace(name, access::kNamespacesGet));  // The result shows it.
    const NamespaceDetails current = TARN_TRY(DetailsOf(tx, call, path));
    if (tag && *tag != current.tag) return StaleTag(Describe(name));
    const NamespaceState next = TARN_TRY(plan(current));
    TARN_TRY(Overwrite(tx, call, path, current, next, owned));
    details = TARN_TRY(DetailsOf(tx, call, path));
    return {};
  }));
  return details;
}

Result<std::vector<std::string>> Namespaces::Update(const Call& call, const NamespaceName& name,
                                                    const PropertyUpdate& update) {
  for (const std::string& key : update.removals) {
    if (update.updates.contains(key)) {
      return Fail(ErrorCode::kContradictory, "Cannot remove and update the same key: {}", key);
    }
  }
  return journal_.Once(
      call,
      [&] {
        return backend_.store.Write([&](Transaction& tx) { return Amend(tx, call, name, update); });
      },
      &store::ReadListColumn);
}

Status Namespaces::Drop(const Call& call, const NamespaceName& name, const Empty& empty) {
  return ChangeWithPolicy(
      call, [&](Transaction& tx, auto& owned) { return Delete(tx, call, name, empty, owned); });
}

Status Namespaces::Insert(Transaction& tx, const Call& call, const NamespaceName& name,
                          const NamespaceState& state, std::optional<access::Scope>& owned) const {
  NamespacePath path = TARN_TRY(Resolver(backend_, tx, call).Trace(name));
  const auto require = [&](const access::Permission& permission) {
    return backend_.authorizer.Require(call.caller, permission, path.scope, Describe(name));
  };
  TARN_TRY(require(access::kNamespacesCreate));
  // The right to have namespaces of one's own is no right to put them inside other people's.
  if (name.size() > 1 && path.depth() > 0) TARN_TRY(require(access::kTablesCreate));
  if (path.depth() == name.size()) {
    return Fail(ErrorCode::kAlreadyExists, "Namespace already exists: {}", Display(name));
  }
  TARN_TRY(CheckUpdates(tx, call, state.properties));
  if (!TARN_TRY(store::CatalogExists(tx, call.catalog->id))) {
    return Fail(ErrorCode::kNoSuchCatalog, "Catalog does not exist: {}", call.catalog->Prefix());
  }
  const Timestamp now = backend_.clock.Now();
  for (const std::string& level : std::span(name).subspan(path.depth())) {
    const auto id = TARN_TRY(store::InsertNamespace(tx, call.catalog->id, path.last(), level, now));
    path.scope.namespaces.push_back(id);
    if (!owned) owned = path.scope;
    path.spelling.push_back(level);
    TARN_TRY(journal_.Log(tx, call, {.action = "namespace.create", .name = path.spelling}));
  }
  TARN_TRY(store::SetNamespaceProperties(tx, path.last(), state.properties, now));
  TARN_TRY(access::GrantOwnership(tx, call.caller, *owned));
  if (state.bindings) {
    if (name.size() > 1) return Invalid("Only a top-level namespace can be created with a policy");
    TARN_TRY(SetBindings(tx, call, path, *state.bindings));
  }
  return journal_.KeepReceipt(tx, call);
}

Status Namespaces::Overwrite(Transaction& tx, const Call& call, const NamespacePath& path,
                             const NamespaceDetails& current, const NamespaceState& next,
                             std::optional<access::Scope>& owned) const {
  if (next.properties != current.properties) {
    TARN_TRY(ValidateSize(next.properties));
    if (FindProperty(next.properties, kNamespaceLocation) !=
        FindProperty(current.properties, kNamespaceLocation)) {
      TARN_TRY(CheckUpdates(tx, call, next.properties));
    }
    TARN_TRY(store::SetNamespaceProperties(tx, path.last(), next.properties, backend_.clock.Now()));
    TARN_TRY(journal_.Log(tx, call, {.action = "namespace.update", .name = current.name}));
  }
  if (!next.bindings || next.bindings == current.bindings) return {};
  TARN_TRY(backend_.authorizer.Require(call.caller, access::kNamespacesSetPolicy, path.scope,
                                       Describe(current.name)));
  owned = path.scope;
  return SetBindings(tx, call, path, *next.bindings);
}

Result<NamespaceDetails> Namespaces::DetailsOf(Transaction& tx, const Call& call,
                                               const NamespacePath& path) const {
  NamespaceDetails details;
  details.name = path.spelling;
  details.properties = TARN_TRY(store::NamespaceProperties(tx, path.last()));
  details.times = TARN_TRY(store::TimesOfNamespace(tx, path.last()));
  access::Policy policy = TARN_TRY(access::ReadPolicy(tx, path.scope.Owner()));
  details.tag = fmt::format("{}-{}-{}", std::to_underlying(path.last()),
                            ToMillis(details.times.updated), policy.etag);
  if (backend_.authorizer.Allows(call.caller, access::kNamespacesGetPolicy, path.scope)) {
    details.bindings = std::move(policy.bindings);
  }
  return details;
}

Status Namespaces::SetBindings(Transaction& tx, const Call& call, const NamespacePath& path,
                               const Bindings& bindings) const {
  const access::Resource resource{.scope = path.scope,
                                  .name = call.catalog->Prefix() + "/" + Display(path.spelling)};
  TARN_TRY(access::ReplacePolicy(tx, call.caller, resource, {.bindings = bindings},
                                 backend_.clock.Now()));
  return {};
}

Result<std::vector<std::string>> Namespaces::Amend(Transaction& tx, const Call& call,
                                                   const NamespaceName& name,
                                                   const PropertyUpdate& update) const {
  const NamespacePath path =
      TARN_TRY(Resolver(backend_, tx, call).Namespace(name, access::kNamespacesUpdate));
  TARN_TRY(CheckUpdates(tx, call, update.updates));
  Properties properties = TARN_TRY(store::NamespaceProperties(tx, path.last()));
  std::vector<std::string> missing;
  for (const std::string& key : std::set(std::from_range, update.removals)) {
    if (properties.erase(key) == 0) missing.push_back(key);
  }
  for (const auto& [key, value] : update.updates) properties.insert_or_assign(key, value);
  TARN_TRY(ValidateSize(properties));

  TARN_TRY(store::SetNamespaceProperties(tx, path.last(), properties, backend_.clock.Now()));
  TARN_TRY(journal_.Log(tx, call, {.action = "namespace.update", .name = name}));
  TARN_TRY(journal_.KeepReceipt(tx, call, store::ListColumn(missing)));
  return missing;
}

Status Namespaces::Delete(Transaction& tx, const Call& call, const NamespaceName& name,
                          const Empty& empty, std::optional<access::Scope>& owned) const {
  const NamespacePath path =
      TARN_TRY(Resolver(backend_, tx, call).Namespace(name, access::kNamespacesDelete));
  const store::NamespaceId id = path.last();
  if (empty) TARN_TRY(empty(tx, path));
  if (TARN_TRY(store::HasEntries(tx, id))) {
    return Fail(ErrorCode::kNotEmpty, "Namespace {} is not empty: it holds tables or views",
                Display(name));
  }
  if (TARN_TRY(store::HasChildNamespaces(tx, call.catalog->id, id))) {
    return Fail(ErrorCode::kNotEmpty, "Namespace {} is not empty: it holds other namespaces",
                Display(name));
  }
  TARN_TRY(store::DeleteNamespace(tx, id));
  owned = path.scope;
  TARN_TRY(journal_.Log(tx, call, {.action = "namespace.drop", .name = name}));
  return journal_.KeepReceipt(tx, call);
}

Status Namespaces::CheckUpdates(Transaction& tx, const Call& call,
                                const Properties& updates) const {
  const auto chosen = FindProperty(updates, kNamespaceLocation);
  if (!chosen) return {};
  const Location folder = TARN_TRY(call.catalog->fence.Admit(*chosen));
  return RequireRightToChoose(backend_, tx, call, {.folders = std::span(&folder, 1)});
}

}  // namespace tarn::catalog
