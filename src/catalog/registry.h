#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "access/authorizer.h"
#include "base/clock.h"
#include "catalog/catalog.h"
#include "store/projects.h"
#include "store/store.h"

namespace tarn::catalog {

struct CatalogSettings {
  std::optional<std::string> warehouse;  // By default, a folder of its own under the server's.
  std::vector<std::string> allowed_locations;
  bool case_insensitive = false;
  Properties storage;
};

struct BucketCatalogSettings {
  std::optional<std::string> warehouse;  // By default, the bucket that has the catalog's name.
  std::string description;
  bool vends = false;
};

struct RegistryOptions {
  std::string default_project;
  std::optional<std::string> default_warehouse;  // If empty, that catalog keeps the one it has.
  Properties default_storage;                    // Changes to that catalog's storage settings.
  std::filesystem::path warehouses_dir;
  std::filesystem::path private_dir;
  std::vector<std::string> allowed_locations;  // For every catalog.
  // Empty for a bucket that does not exist. Must not block.
  std::function<std::optional<std::string>(std::string_view)> project_of_bucket =
      [](std::string_view /*bucket*/) { return std::nullopt; };
  // As storage::CheckWarehouse. It may take long.
  std::function<Status(const Properties&, const Location&)> check_warehouse =
      [](const Properties& /*storage*/, const Location& /*warehouse*/) { return Status(); };
};

// The server's projects and their catalogs, all held in memory. A project exists exactly as long as
// its default catalog. Thread-safe; look-ups never wait for the store.
class Registry {
 public:
  Registry(store::Store& store, const Clock& clock, access::Authorizer& authorizer,
           RegistryOptions options);

  // Loads the catalogs, and brings the default project into line with the options.
  Status Open();

  // For when another server has changed the catalogs.
  Status Refresh();

  // All fail with kNoSuchCatalog.
  Result<CatalogPtr> Find(std::string_view prefix) const;
  Result<CatalogPtr> Find(store::CatalogId id) const;
  Result<CatalogPtr> Find(std::string_view project, std::string_view name) const;
  Result<CatalogPtr> FindProject(std::string_view project) const;

  // The storage settings of the catalog whose fence gives locations that tenant; null if it is
  // gone.
  std::shared_ptr<const Properties> StorageOf(Tenant tenant) const;

  // What a client's `warehouse` setting means: a prefix; `bl://projects/P/catalogs/C`;
  // `bq://projects/P`, for a default catalog; `gs://BUCKET`, for that bucket's; a warehouse
  // location that the administrator chose; or, if empty, the default project's default catalog.
  Result<CatalogPtr> FindWarehouse(std::string_view warehouse) const;

  // Fails with kForbidden unless the caller could use the bucket that `location` is in so, without
  // the catalog's help. Writing includes deleting. Succeeds for a location in no bucket.
  enum class Use : std::uint8_t { kRead, kWrite };
  Status RequireStorageRights(const access::Principal& caller, const Location& location,
                              Use use) const;

  // In order of prefix.
  std::vector<CatalogPtr> List() const;

  Result<store::ProjectRecord> DescribeProject(const access::Principal& caller,
                                               std::string_view project) const;

  // Those that the caller may see.
  Result<std::vector<store::ProjectRecord>> ListProjects(const access::Principal& caller) const;

  // In order of name.
  Result<std::vector<CatalogPtr>> ListCatalogs(const access::Principal& caller,
                                               std::string_view project) const;
  Result<CatalogPtr> DescribeCatalog(const access::Principal& caller, std::string_view project,
                                     std::string_view name) const;

  // The warehouse must be in one of the project's buckets, to which the caller can write.
  Result<CatalogPtr> CreateBucketCatalog(const access::Principal& caller,
                                         const std::string& project, const std::string& name,
                                         const BucketCatalogSettings& settings);

  // Only an empty one.
  Status DeleteCatalog(const access::Principal& caller, std::string_view project,
                       std::string_view name);

  // The rest are for administrators.

  // Returns the new project's default catalog.
  Result<CatalogPtr> CreateProject(const access::Principal& caller, const std::string& project,
                                   const CatalogSettings& settings,
                                   std::string_view display_name = "");
  Result<CatalogPtr> CreateCatalog(const access::Principal& caller, const std::string& project,
                                   const std::string& name, const CatalogSettings& settings);

  // Makes `changes` as storage::ChangeSettings does, if the warehouse works with them.
  Result<CatalogPtr> ChangeStorage(const access::Principal& caller, std::string_view project,
                                   std::string_view name, const Properties& changes);

  // Only what is empty can be deleted.
  Status DeleteProject(const access::Principal& caller, std::string_view project);

 private:
  using Catalogs = std::map<std::string, CatalogPtr, std::less<>>;

  Result<CatalogPtr> FindByLocation(const Location& location) const;
  Status RequireOwnBucket(const access::Principal& caller, std::string_view project,
                          const Location& warehouse) const;
  Result<CatalogPtr> AddCatalog(const access::Principal& caller, store::CatalogRecord record,
                                const CatalogSettings& settings);
  Result<Catalog> Fenced(store::CatalogRecord record) const;
  Status Reload();
  Result<Catalog> Prepare(store::CatalogRecord record, const CatalogSettings& settings) const;
  Status CheckStorage(const Catalog& catalog) const;
  Status AdjustDefault(const Catalog& catalog);
  Status Update(const access::Principal& caller, const Catalog& catalog, Catalog wanted);
  Result<CatalogPtr> Create(const access::Principal& caller, const Catalog& catalog,
                            std::string_view display_name = "");
  Status Delete(const access::Principal& caller, const Catalog& catalog);
  Status Change(const access::Principal& caller, const Catalog& catalog, std::string_view verb,
                const store::Store::Work& work);

  store::Store& store_;
  const Clock& clock_;
  access::Authorizer& authorizer_;
  const RegistryOptions options_;

  std::mutex change_mutex_;   // Held across a change and the reload that follows it.
  mutable std::mutex mutex_;  // Guards `catalogs_`.
  Catalogs catalogs_;
};

}  // namespace tarn::catalog
