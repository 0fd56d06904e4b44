#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/properties.h"
#include "store/ids.h"
#include "store/page.h"
#include "store/transaction.h"

namespace tarn::store {

// One level of a namespace's name.
struct NamespaceRecord {
  NamespaceId id{};
  std::string name;
};

// The child of `parent` with this name, or else one whose name differs only in letter case.
Result<std::optional<NamespaceRecord>> FindNamespace(Transaction& tx, CatalogId catalog,
                                                     NamespaceId parent, std::string_view name);
Result<std::vector<NamespaceRecord>> ListNamespaces(Transaction& tx, CatalogId catalog,
                                                    NamespaceId parent, const Page& page);

// The namespace and those above it, outermost first.
Result<std::vector<NamespaceId>> NamespaceAncestry(Transaction& tx, NamespaceId id);
Result<std::vector<std::string>> NamespaceLevels(Transaction& tx, NamespaceId id);

Result<bool> HasChildNamespaces(Transaction& tx, CatalogId catalog, NamespaceId parent);
Result<NamespaceId> InsertNamespace(Transaction& tx, CatalogId catalog, NamespaceId parent,
                                    std::string_view name, Timestamp now);
Status DeleteNamespace(Transaction& tx, NamespaceId id);

struct NamespaceTimes {
  Timestamp created;
  Timestamp updated;  // Grows each time the properties are set, whatever the clock says.
};
Result<NamespaceTimes> TimesOfNamespace(Transaction& tx, NamespaceId id);

Result<Properties> NamespaceProperties(Transaction& tx, NamespaceId id);
Status SetNamespaceProperties(Transaction& tx, NamespaceId id, const Properties& properties,
                              Timestamp now);

}  // namespace tarn::store
