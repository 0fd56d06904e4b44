#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "store/entries.h"
#include "store/namespaces.h"

// Finds names that contain a text, in any letter case. Both read through the catalog in order of
// id, from `after` on.
namespace tarn::store {

struct NameQuery {
  CatalogId catalog{};
  std::string part;       // Empty for every name.
  bool is_whole = false;  // Whether it must be all of the name.
  std::int64_t after = 0;
  std::int64_t limit = 0;
};

Result<std::vector<NamespaceRecord>> SearchNamespaces(Transaction& tx, const NameQuery& query);
Result<std::vector<EntryRecord>> SearchEntries(Transaction& tx, const NameQuery& query);

}  // namespace tarn::store
