#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "base/properties.h"
#include "catalog/backend.h"
#include "catalog/journal.h"
#include "catalog/listing.h"

namespace tarn::catalog {

constexpr std::size_t kMaxNamespacePropertyBytes = 4 * kMiB;

struct Namespace {
  NamespaceName name;  // As it was created.
  Properties properties;
};

struct PropertyUpdate {
  Properties updates;
  std::vector<std::string> removals;
};

// Namespaces, their properties and their contents. Thread-safe.
class Namespaces {
 public:
  Namespaces(const Backend& backend, Journal& journal) : backend_(backend), journal_(journal) {}

  // Creates any missing parents too.
  Status Create(const Call& call, const NamespaceName& name, const Properties& properties);
  Result<Namespace> Load(const Call& call, const NamespaceName& name) const;

  // Returns the keys to remove that were not there.
  Result<std::vector<std::string>> Update(const Call& call, const NamespaceName& name,
                                          const PropertyUpdate& update);

  // Fails with kNotEmpty if it holds a namespace, a table or a view.
  Status Drop(const Call& call, const NamespaceName& name);

  // An empty `parent` lists the top level.
  Result<Listing> ListChildren(const Call& call, const NamespaceName& parent,
                               const PageRequest& page) const;
  Result<Listing> ListEntries(const Call& call, const NamespaceName& space, EntryKind kind,
                              const PageRequest& page) const;

 private:
  Status Insert(store::Transaction& tx, const Call& call, const NamespaceName& name,
                const Properties& properties) const;
  Result<std::vector<std::string>> Amend(store::Transaction& tx, const Call& call,
                                         const NamespaceName& name,
                                         const PropertyUpdate& update) const;
  Status Delete(store::Transaction& tx, const Call& call, const NamespaceName& name) const;

  const Backend& backend_;
  Journal& journal_;
};

}  // namespace tarn::catalog
