#include "catalog/namespaces.h"

#include <set>
#include <utility>

#include "catalog/locations.h"
#include "catalog/resolve.h"
#include "store/json_columns.h"
#include "store/namespaces.h"

namespace tarn::catalog {
namespace {

using store::Transaction;

// Checks the properties that a call sets.
Status ValidateUpdates(const Call& call, const Properties& updates) {
  if (const auto location = FindProperty(updates, kNamespaceLocation)) {
    TARN_TRY(call.catalog->fence.Admit(*location));
  }
  return {};
}

Status ValidateSize(const Properties& properties) {
  std::size_t bytes = 0;
  for (const auto& [key, value] : properties) bytes += key.size() + value.size();
  if (bytes <= kMaxNamespacePropertyBytes) return {};
  return Fail(ErrorCode::kTooLarge, "A namespace's properties can hold at most {} MiB",
              kMaxNamespacePropertyBytes / kMiB);
}

// Fills a page from `fetch`, which gives the rows of a store::Page.
template <class Fetch>
Result<Listing> List(NamespacePath path, const PageRequest& request, const Fetch& fetch) {
  store::Page page{.after = request.after};
  if (request.size) page.limit = static_cast<std::int64_t>(*request.size) + 1;
  Listing listing{.space = std::move(path.spelling)};
  for (auto& row : TARN_TRY(fetch(path.last(), page))) {
    listing.more = listing.names.size() == request.size;
    if (!listing.more) listing.names.push_back(std::move(row.name));
  }
  return listing;
}

}  // namespace

Status Namespaces::Create(const Call& call, const NamespaceName& name,
                          const Properties& properties) {
  TARN_TRY(ValidateName(name));
  TARN_TRY(ValidateSize(properties));
  return journal_.Once(call, [&] {
    return backend_.store.Write(
        [&](Transaction& tx) { return Insert(tx, call, name, properties); });
  });
}

Result<Namespace> Namespaces::Load(const Call& call, const NamespaceName& name) const {
  return backend_.store.Read([&](Transaction& tx) -> Result<Namespace> {
    NamespacePath path = TARN_TRY(ResolveNamespace(tx, call, name));
    Properties properties = TARN_TRY(store::NamespaceProperties(tx, path.last()));
    return Namespace{.name = std::move(path.spelling), .properties = std::move(properties)};
  });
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

Status Namespaces::Drop(const Call& call, const NamespaceName& name) {
  return journal_.Once(call, [&] {
    return backend_.store.Write([&](Transaction& tx) { return Delete(tx, call, name); });
  });
}

Result<Listing> Namespaces::ListChildren(const Call& call, const NamespaceName& parent,
                                         const PageRequest& page) const {
  return backend_.store.Read([&](Transaction& tx) -> Result<Listing> {
    NamespacePath path = TARN_TRY(ResolveNamespace(tx, call, parent));
    return List(std::move(path), page, [&](store::NamespaceId id, const store::Page& rows) {
      return store::ListNamespaces(tx, call.catalog->id, id, rows);
    });
  });
}

Result<Listing> Namespaces::ListEntries(const Call& call, const NamespaceName& space,
                                        EntryKind kind, const PageRequest& page) const {
  return backend_.store.Read([&](Transaction& tx) -> Result<Listing> {
    NamespacePath path = TARN_TRY(ResolveNamespace(tx, call, space));
    return List(std::move(path), page, [&](store::NamespaceId id, const store::Page& rows) {
      return store::ListEntries(tx, id, kind, rows);
    });
  });
}

Status Namespaces::Insert(Transaction& tx, const Call& call, const NamespaceName& name,
                          const Properties& properties) const {
  NamespacePath path = TARN_TRY(TracePath(tx, call, name));
  if (path.ids.size() == name.size()) {
    return Fail(ErrorCode::kAlreadyExists, "Namespace already exists: {}", Display(name));
  }
  TARN_TRY(ValidateUpdates(call, properties));
  if (!TARN_TRY(store::CatalogExists(tx, call.catalog->id))) {
    return Fail(ErrorCode::kNoSuchCatalog, "Catalog does not exist: {}", call.catalog->Prefix());
  }
  const Timestamp now = backend_.clock.Now();
  for (const std::string& level : std::span(name).subspan(path.ids.size())) {
    const auto id = TARN_TRY(store::InsertNamespace(tx, call.catalog->id, path.last(), level, now));
    path.ids.push_back(id);
    path.spelling.push_back(level);
    TARN_TRY(
        journal_.Log(tx, call, {.action = "namespace.create", .name = Display(path.spelling)}));
  }
  TARN_TRY(store::SetNamespaceProperties(tx, path.last(), properties, now));
  return journal_.KeepReceipt(tx, call);
}

Result<std::vector<std::string>> Namespaces::Amend(Transaction& tx, const Call& call,
                                                   const NamespaceName& name,
                                                   const PropertyUpdate& update) const {
  const NamespacePath path = TARN_TRY(ResolveNamespace(tx, call, name));
  TARN_TRY(ValidateUpdates(call, update.updates));
  Properties properties = TARN_TRY(store::NamespaceProperties(tx, path.last()));
  std::vector<std::string> missing;
  for (const std::string& key : std::set(std::from_range, update.removals)) {
    if (properties.erase(key) == 0) missing.push_back(key);
  }
  for (const auto& [key, value] : update.updates) properties.insert_or_assign(key, value);
  TARN_TRY(ValidateSize(properties));

  TARN_TRY(store::SetNamespaceProperties(tx, path.last(), properties, backend_.clock.Now()));
  TARN_TRY(journal_.Log(tx, call, {.action = "namespace.update", .name = Display(name)}));
  TARN_TRY(journal_.KeepReceipt(tx, call, store::ListColumn(missing)));
  return missing;
}

Status Namespaces::Delete(Transaction& tx, const Call& call, const NamespaceName& name) const {
  const store::NamespaceId id = TARN_TRY(ResolveNamespace(tx, call, name)).last();
  if (TARN_TRY(store::HasEntries(tx, id))) {
    return Fail(ErrorCode::kNotEmpty, "Namespace {} is not empty: it holds tables or views",
                Display(name));
  }
  if (TARN_TRY(store::HasChildNamespaces(tx, call.catalog->id, id))) {
    return Fail(ErrorCode::kNotEmpty, "Namespace {} is not empty: it holds other namespaces",
                Display(name));
  }
  TARN_TRY(store::DeleteNamespace(tx, id));
  TARN_TRY(journal_.Log(tx, call, {.action = "namespace.drop", .name = Display(name)}));
  return journal_.KeepReceipt(tx, call);
}

}  // namespace tarn::catalog
