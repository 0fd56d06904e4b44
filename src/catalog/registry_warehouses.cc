#include <algorithm>
#include <ranges>
#include <utility>

#include "base/text.h"
#include "catalog/registry.h"
#include "storage/schemes.h"

// From what clients call a warehouse to its catalog, and the rights to its bucket.
namespace tarn::catalog {
namespace {

// The project and the catalog. A server is in one place, so a BigQuery location chooses nothing.
Result<std::pair<std::string_view, std::string_view>> ParseGoogleWarehouse(std::string_view text) {
  std::vector<std::string_view> parts = Split(text, '/');  // Scheme, nothing, `projects`, project.
  if (parts.back().empty()) parts.pop_back();
  const auto goes_on_with = [&](std::string_view word) {
    return parts.size() == 6 && parts[4] == word;
  };
  if (parts.size() >= 4 && parts[2] == "projects") {
    if (parts[0] == "bl:" && goes_on_with("catalogs")) return std::pair(parts[3], parts[5]);
    if (parts[0] == "bq:" && (parts.size() == 4 || goes_on_with("locations"))) {
      return std::pair(parts[3], parts[3]);
    }
  }
  return Fail(ErrorCode::kNoSuchCatalog,
              "Warehouse {} is neither bl://projects/PROJECT/catalogs/CATALOG nor "
              "bq://projects/PROJECT",
              Printable(text));
}

}  // namespace

Result<CatalogPtr> Registry::FindWarehouse(std::string_view warehouse) const {
  if (warehouse.empty()) return Find(options_.default_project);
  if (warehouse.starts_with("bl://") || warehouse.starts_with("bq://")) {
    const auto [project, name] = TARN_TRY(ParseGoogleWarehouse(warehouse));
    return Find(project, name);
  }
  if (const Result<Location> location = Location::Parse(warehouse))
    return FindByLocation(*location);
  return Find(warehouse);
}

Status Registry::RequireStorageRights(const access::Principal& caller, const Location& location,
                                      Use use) const {
  const std::optional<std::string> bucket = storage::BucketOf(location);
  if (!bucket) return {};
  const access::Scope scope{.project = options_.project_of_bucket(*bucket).value_or(""),
                            .bucket = bucket};
  const auto require = [&](const access::Permission& permission) {
    return authorizer_.Require(caller, permission, scope, "bucket " + *bucket);
  };
  TARN_TRY(require(access::kObjectsGet));
  if (use == Use::kRead) return {};
  TARN_TRY(require(access::kObjectsCreate));
  return require(access::kObjectsDelete);
}

Result<CatalogPtr> Registry::FindByLocation(const Location& location) const {
  const auto is_there = [&](const CatalogPtr& catalog) {
    return catalog->warehouse == location.uri();
  };
  const std::optional<std::string> bucket = storage::BucketOf(location);
  if (bucket) {
    auto named = Find(options_.project_of_bucket(*bucket).value_or(""), *bucket);
    if (named && is_there(*named)) return named;
  }
  for (const CatalogPtr& catalog : List()) {
    if (catalog->kind == store::CatalogKind::kAnywhere && is_there(catalog)) return catalog;
  }
  if (!bucket || location.Parent()) {
    return Fail(ErrorCode::kNoSuchCatalog, "No catalog has the warehouse {}", location.uri());
  }
  return Fail(ErrorCode::kNoSuchCatalog,
              "Bucket {0} has no catalog; `gcloud biglake iceberg catalogs create {0} "
              "--catalog-type=gcs-bucket` makes one",
              *bucket);
}

}  // namespace tarn::catalog
