#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "base/properties.h"
#include "catalog/backend.h"
#include "catalog/journal.h"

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

// Namespaces and their properties. Thread-safe.
class Namespaces {
 public:
  Namespaces(const Backend& backend, Journal& journal) : backend_(backend), journal_(journal) {}

  // Creates any missing parents too. The caller owns what is created.
  Status Create(const Call& call, const NamespaceName& name, const Properties& properties);
  Result<Namespace> Load(const Call& call, const NamespaceName& name) const;

  // Returns the keys to remove that were not there.
  Result<std::vector<std::string>> Update(const Call& call, const NamespaceName& name,
                                          const PropertyUpdate& update);

  // Fails with kNotEmpty if it holds a namespace, a table or a view.
  Status Drop(const Call& call, const NamespaceName& name);

 private:
  // These two set `owned` to the namespace whose policy they may change.
  Status Insert(store::Transaction& tx, const Call& call, const NamespaceName& name,
                const Properties& properties, std::optional<access::Scope>& owned) const;
  Status Delete(store::Transaction& tx, const Call& call, const NamespaceName& name,
                std::optional<access::Scope>& owned) const;

  template <class Work>
  Status ChangeWithPolicy(const Call& call, const Work& work);
  Status CheckUpdates(store::Transaction& tx, const Call& call, const Properties& updates) const;
  Result<std::vector<std::string>> Amend(store::Transaction& tx, const Call& call,
                                         const NamespaceName& name,
                                         const PropertyUpdate& update) const;

  const Backend& backend_;
  Journal& journal_;
};

}  // namespace tarn::catalog
