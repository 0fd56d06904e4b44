#include "catalog/registry.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/log.h"
#include "base/text.h"
#include "storage/cloud_settings.h"
#include "storage/schemes.h"

namespace tarn::catalog {

Registry::Registry(store::Store& store, const Clock& clock, access::Authorizer& authorizer,
                   RegistryOptions options)
    : store_(store), clock_(clock), authorizer_(authorizer), options_(std::move(options)) {}

Status Registry::Open() {
  TARN_TRY(Reload());
  const Result<CatalogPtr> existing = FindProject(options_.default_project);
  if (!existing) {
    const Result<CatalogPtr> created = CreateProject(
        access::Principal::Administrator(), options_.default_project,
        {.warehouse = options_.default_warehouse, .storage = options_.default_storage});
    // Another server may be starting too.
    if (created || FailedWith(created, ErrorCode::kAlreadyExists)) return {};
    return std::unexpected(created.error());
  }
  return AdjustDefault(**existing);
}

Status Registry::Refresh() {
  const std::scoped_lock changing(change_mutex_);
  return Reload();
}

Result<CatalogPtr> Registry::Find(std::string_view prefix) const {
  const std::scoped_lock lock(mutex_);
  if (const auto found = catalogs_.find(prefix); found != catalogs_.end()) return found->second;
  return Fail(ErrorCode::kNoSuchCatalog, "Catalog does not exist: {}", Printable(prefix));
}

Result<CatalogPtr> Registry::Find(store::CatalogId id) const {
  for (const CatalogPtr& catalog : List()) {
    if (catalog->id == id) return catalog;
  }
  return Fail(ErrorCode::kNoSuchCatalog, "Catalog {} does not exist", std::to_underlying(id));
}

Result<CatalogPtr> Registry::Find(std::string_view project, std::string_view name) const {
  if (project.contains('.'))
    return FindProject(project);  // Which fails: it would pass for a prefix.
  return name == project ? FindProject(project) : Find(fmt::format("{}.{}", project, name));
}

Result<CatalogPtr> Registry::FindProject(std::string_view project) const {
  if (auto found = Find(project); found && (*found)->is_default()) return found;
  return Fail(ErrorCode::kNoSuchCatalog, "Project does not exist: {}", Printable(project));
}

std::shared_ptr<const Properties> Registry::StorageOf(Tenant tenant) const {
  const Result<CatalogPtr> catalog = Find(store::CatalogId{std::to_underlying(tenant)});
  if (!catalog) return nullptr;
  return {*catalog, &(*catalog)->storage};
}

std::vector<CatalogPtr> Registry::List() const {
  const std::scoped_lock lock(mutex_);
  return catalogs_ | std::views::values | std::ranges::to<std::vector>();
}

Result<store::ProjectRecord> Registry::DescribeProject(const access::Principal& caller,
                                                       std::string_view project) const {
  TARN_TRY(authorizer_.RequireOnProject(caller, access::kProjectsGet, project));
  return store_.Read([&](store::Transaction& tx) { return store::GetProject(tx, project); });
}

Result<std::vector<store::ProjectRecord>> Registry::ListProjects(
    const access::Principal& caller) const {
  std::vector<store::ProjectRecord> projects = TARN_TRY(store_.Read(&store::ListProjects));
  std::erase_if(projects, [&](const store::ProjectRecord& project) {
    return !authorizer_.Allows(caller, access::kProjectsGet, {.project = project.id});
  });
  return projects;
}

Result<std::vector<CatalogPtr>> Registry::ListCatalogs(const access::Principal& caller,
                                                       std::string_view project) const {
  TARN_TRY(authorizer_.RequireOnProject(caller, access::kCatalogsList, project));
  TARN_TRY(FindProject(project));
  std::vector<CatalogPtr> catalogs = List();
  std::erase_if(catalogs, [&](const CatalogPtr& catalog) { return catalog->project != project; });
  std::ranges::sort(catalogs, {}, &Catalog::name);
  return catalogs;
}

Result<CatalogPtr> Registry::DescribeCatalog(const access::Principal& caller,
                                             std::string_view project,
                                             std::string_view name) const {
  TARN_TRY(authorizer_.RequireOnProject(caller, access::kCatalogsGet, project));
  return Find(project, name);
}

Result<Catalog> Registry::Fenced(store::CatalogRecord record) const {
  const storage::CloudAccess clouds{.tenant = Tenant{std::to_underlying(record.id)},
                                    .gs_is_google = storage::UsesGoogle(record.storage)};
  std::vector<std::string> roots = options_.allowed_locations;
  // The server's own gs: locations are in built-in buckets.
  std::erase_if(roots, [&](const std::string& root) {
    return clouds.gs_is_google && LowerCaseAscii(root).starts_with("gs:");
  });
  roots.append_range(record.allowed_locations);
  // Other catalogs reach a bucket only while it is their project's: its name may pass to another.
  if (record.kind == store::CatalogKind::kAnywhere) roots.push_back(record.warehouse);
  const auto is_own = [this, project = record.project](std::string_view bucket) {
    return options_.project_of_bucket(bucket) == project;
  };
  storage::Fence fence =
      TARN_TRY(storage::Fence::Make(roots, options_.private_dir, is_own, clouds));
  return Catalog{std::move(record), std::move(fence)};
}

Status Registry::Reload() {
  Catalogs catalogs;
  for (store::CatalogRecord& record : TARN_TRY(store_.Read(&store::ListCatalogs))) {
    CatalogPtr catalog = Find(PrefixOf(record)).value_or(nullptr);
    // A fence is not built again without need: links on the way to its roots may have changed.
    if (!catalog || *catalog != record) {
      catalog = std::make_shared<const Catalog>(TARN_TRY(Fenced(std::move(record))));
    }
    catalogs.emplace(catalog->Prefix(), catalog);
  }
  const std::scoped_lock lock(mutex_);
  catalogs_ = std::move(catalogs);
  return {};
}

}  // namespace tarn::catalog
