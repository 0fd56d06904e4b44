#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/properties.h"
#include "store/ids.h"
#include "store/transaction.h"

namespace tarn::store {

// The store keeps these numbers.
enum class CatalogKind : std::uint8_t {
  kAnywhere,     // The administrator chose its warehouse.
  kInBucket,     // Its warehouse is in one of its project's buckets,
  kWholeBucket,  // or is all of the one that it is named after.
};

struct CatalogRecord {
  CatalogId id{};
  std::string project;
  std::string name;  // The project's id, for its default catalog.
  std::string warehouse;
  std::vector<std::string> allowed_locations;
  bool case_insensitive = false;
  CatalogKind kind = CatalogKind::kAnywhere;
  std::string description;
  Properties storage;  // How it reaches clouds. It may hold secrets.
  Timestamp created;   // Set by InsertCatalog.

  bool operator==(const CatalogRecord&) const = default;
};

Result<std::vector<CatalogRecord>> ListCatalogs(Transaction& tx);
Result<bool> HasCatalog(Transaction& tx, std::string_view project, std::string_view name);
Result<bool> CatalogExists(Transaction& tx, CatalogId id);
Result<CatalogId> InsertCatalog(Transaction& tx, const CatalogRecord& catalog, Timestamp now);

// Stores the warehouse, the allowed locations and the storage settings.
Status UpdateCatalogLocations(Transaction& tx, const CatalogRecord& catalog);

Status DeleteCatalog(Transaction& tx, CatalogId id);

}  // namespace tarn::store
