#include "catalog/registry.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/log.h"
#include "base/text.h"
#include "storage/cloud_settings.h"
#include "storage/schemes.h"
#include "store/accounts.h"
#include "store/buckets.h"
#include "store/changes.h"
#include "store/dataproc.h"
#include "store/dropped.h"
#include "store/namespaces.h"
#include "store/purges.h"

namespace tarn::catalog {
namespace {

constexpr std::size_t kMaxProjectIdBytes = 30;
constexpr std::size_t kMaxProjectNameBytes = 100;
constexpr std::size_t kMaxCatalogNameBytes = 63;
constexpr std::size_t kMaxCatalogDescriptionBytes = 4096;
constexpr std::string_view kProjectIdCharacters = "abcdefghijklmnopqrstuvwxyz0123456789-";
constexpr std::string_view kCatalogNameCharacters = "abcdefghijklmnopqrstuvwxyz0123456789-_";

bool IsSpelled(std::string_view name, std::string_view characters, std::size_t max_bytes) {
  return !name.empty() && name.size() <= max_bytes && name.front() >= 'a' && name.back() != '-' &&
         name.find_first_not_of(characters) == std::string_view::npos;
}

Status ValidateCatalogName(std::string_view name) {
  if (IsSpelled(name, kCatalogNameCharacters, kMaxCatalogNameBytes)) return {};
  return Invalid(
      "Invalid catalog name `{}`: use up to {} lower-case letters, digits, hyphens and "
      "underscores, starting with a letter and not ending in a hyphen",
      Printable(name), kMaxCatalogNameBytes);
}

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

Status RequireEmpty(store::Transaction& tx, const Catalog& catalog) {
  if (TARN_TRY(store::HasChildNamespaces(tx, catalog.id, store::kRootNamespace))) {
    return Fail(ErrorCode::kNotEmpty, "Catalog {} is not empty", catalog.Prefix());
  }
  if (TARN_TRY(store::HasPurges(tx, catalog.id))) {
    return Fail(ErrorCode::kNotEmpty, "Catalog {} is still purging a table", catalog.Prefix());
  }
  return {};
}

// What was dropped goes with its catalog. A purge needs the catalog's settings, and so comes first.
Status ForgetAllDropped(store::Transaction& tx, const Catalog& catalog) {
  for (const auto& dropped : TARN_TRY(store::ListDropped(tx, catalog.id, INT64_MAX, INT64_MAX))) {
    if (dropped.purge) {
      return Fail(ErrorCode::kNotEmpty,
                  "Catalog {} has dropped tables that are yet to be purged; `tarn dropped forget` "
                  "purges them now",
                  catalog.Prefix());
    }
    TARN_TRY(store::ForgetDropped(tx, dropped.entry.id));
  }
  return {};
}

// Whoever names a warehouse that does not answer can fix that, and needs to hear why.
Error AsRefusal(Error error) { return {ErrorCode::kInvalidArgument, std::move(error.message)}; }

}  // namespace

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

Result<CatalogPtr> Registry::CreateProject(const access::Principal& caller,
                                           const std::string& project,
                                           const CatalogSettings& settings,
                                           std::string_view display_name) {
  TARN_TRY(access::RequireAdministrator(caller));
  if (display_name.size() > kMaxProjectNameBytes)
    return Invalid("A project's name can have at most {} bytes", kMaxProjectNameBytes);
  if (!IsSpelled(project, kProjectIdCharacters, kMaxProjectIdBytes)) {
    return Invalid(
        "Invalid project id `{}`: use up to {} lower-case letters, digits and hyphens, starting "
        "with a letter and not ending in a hyphen",
        Printable(project), kMaxProjectIdBytes);
  }
  const Catalog catalog = TARN_TRY(Prepare({.project = project, .name = project}, settings));
  const std::scoped_lock changing(change_mutex_);
  if (Find(project)) return Fail(ErrorCode::kAlreadyExists, "Project already exists: {}", project);
  return Create(caller, catalog, display_name);
}

Result<CatalogPtr> Registry::CreateCatalog(const access::Principal& caller,
                                           const std::string& project, const std::string& name,
                                           const CatalogSettings& settings) {
  TARN_TRY(access::RequireAdministrator(caller));
  TARN_TRY(ValidateCatalogName(name));
  return AddCatalog(caller, {.project = project, .name = name}, settings);
}

Result<CatalogPtr> Registry::CreateBucketCatalog(const access::Principal& caller,
                                                 const std::string& project,
                                                 const std::string& name,
                                                 const BucketCatalogSettings& settings) {
  using enum store::CatalogKind;
  TARN_TRY(authorizer_.RequireOnProject(caller, access::kCatalogsCreate, project));
  TARN_TRY(FindProject(project));
  if (settings.description.size() > kMaxCatalogDescriptionBytes) {
    return Invalid("A catalog's description can have at most {} bytes",
                   kMaxCatalogDescriptionBytes);
  }
  const Location warehouse = TARN_TRY(Location::Parse(settings.warehouse.value_or("gs://" + name)));
  // A bucket's name is spelled by other rules than a catalog's.
  if (settings.warehouse || storage::BucketOf(warehouse) != name)
    TARN_TRY(ValidateCatalogName(name));
  TARN_TRY(RequireOwnBucket(caller, project, warehouse));
  CatalogSettings chosen{.warehouse = warehouse.uri()};
  if (settings.vends) chosen.storage["vending.enabled"] = "true";
  return AddCatalog(caller,
                    {.project = project,
                     .name = name,
                     .kind = settings.warehouse ? kInBucket : kWholeBucket,
                     .description = settings.description},
                    chosen);
}

Result<CatalogPtr> Registry::ChangeStorage(const access::Principal& caller,
                                           std::string_view project, std::string_view name,
                                           const Properties& changes) {
  TARN_TRY(access::RequireAdministrator(caller));
  const CatalogPtr catalog = TARN_TRY(Find(project, name));
  store::CatalogRecord record = *catalog;
  record.storage = TARN_TRY(storage::ChangeSettings(catalog->storage, changes));
  Catalog wanted = TARN_TRY(Fenced(std::move(record)));
  TARN_TRY(CheckStorage(wanted).transform_error(AsRefusal));
  TARN_TRY(Update(caller, *catalog, std::move(wanted)));
  return Find(project, name);
}

Status Registry::DeleteProject(const access::Principal& caller, std::string_view project) {
  TARN_TRY(access::RequireAdministrator(caller));
  const std::scoped_lock changing(change_mutex_);
  const CatalogPtr catalog = TARN_TRY(FindProject(project));
  if (project == options_.default_project) {
    return Invalid("Cannot delete {}: it is the server's default project", project);
  }
  for (const CatalogPtr& other : List()) {
    if (other->project == project && !other->is_default()) {
      return Fail(ErrorCode::kNotEmpty, "Project {} is not empty: it has catalog {}", project,
                  other->name);
    }
  }
  Status deleted = Delete(caller, *catalog);
  TARN_TRY(authorizer_.ReloadAll());  // Or a new project of that id would inherit its policy.
  return deleted;
}

Status Registry::DeleteCatalog(const access::Principal& caller, std::string_view project,
                               std::string_view name) {
  TARN_TRY(authorizer_.RequireOnProject(caller, access::kCatalogsDelete, project));
  const std::scoped_lock changing(change_mutex_);
  if (name == project) return Invalid("A default catalog is deleted only with its project");
  const CatalogPtr catalog = TARN_TRY(Find(project, name));
  return Delete(caller, *catalog);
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

Status Registry::RequireOwnBucket(const access::Principal& caller, std::string_view project,
                                  const Location& warehouse) const {
  const std::optional<std::string> bucket = storage::BucketOf(warehouse);
  if (!bucket) {
    return Invalid(
        "Location {} is not in a bucket; the administrator can put a catalog there with "
        "`tarn catalog create`",
        warehouse.uri());
  }
  if (options_.project_of_bucket(*bucket) != project) {
    return Invalid(
        "Project {0} has no bucket {1}; `gcloud storage buckets create gs://{1}` makes it", project,
        *bucket);
  }
  return RequireStorageRights(caller, warehouse, Use::kWrite);
}

Result<CatalogPtr> Registry::AddCatalog(const access::Principal& caller,
                                        store::CatalogRecord record,
                                        const CatalogSettings& settings) {
  TARN_TRY(FindProject(record.project));
  const Catalog catalog = TARN_TRY(Prepare(std::move(record), settings));
  const std::scoped_lock changing(change_mutex_);
  TARN_TRY(FindProject(catalog.project));
  if (Find(catalog.project, catalog.name)) {
    return Fail(ErrorCode::kAlreadyExists, "Catalog already exists: {}.{}{}", catalog.project,
                catalog.name, catalog.is_default() ? ", the project's default one" : "");
  }
  return Create(caller, catalog);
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

// Call it without the lock, since a cloud may be slow to answer.
Result<Catalog> Registry::Prepare(store::CatalogRecord record,
                                  const CatalogSettings& settings) const {
  const std::string warehouse =
      settings.warehouse.value_or(options_.warehouses_dir / PrefixOf(record));
  record.warehouse = TARN_TRY(Location::Parse(warehouse)).uri();
  record.allowed_locations = settings.allowed_locations;
  record.case_insensitive = settings.case_insensitive;
  record.storage = TARN_TRY(storage::ChangeSettings({}, settings.storage));
  Catalog catalog = TARN_TRY(Fenced(std::move(record)));
  TARN_TRY(CheckStorage(catalog).transform_error(AsRefusal));
  return catalog;
}

Status Registry::CheckStorage(const Catalog& catalog) const {
  for (const std::string& bucket :
       storage::GoogleBuckets(catalog.storage, catalog.warehouse, catalog.allowed_locations)) {
    if (!options_.project_of_bucket(bucket)) continue;
    return Invalid(
        "Cannot use Google's bucket {} while a built-in bucket has that name: delete that one",
        bucket);
  }
  return options_.check_warehouse(catalog.storage,
                                  TARN_TRY(catalog.fence.Admit(catalog.warehouse)));
}

Status Registry::AdjustDefault(const Catalog& catalog) {
  store::CatalogRecord record = catalog;
  record.warehouse =
      TARN_TRY(Location::Parse(options_.default_warehouse.value_or(catalog.warehouse))).uri();
  record.storage = TARN_TRY(storage::ChangeSettings(catalog.storage, options_.default_storage));
  if (record == catalog) return {};
  Catalog wanted = TARN_TRY(Fenced(std::move(record)));
  if (Status checked = CheckStorage(wanted); !checked) {
    // A restart that only brings new keys must not depend on the cloud.
    if (IsRefusal(checked.error().code) || wanted.warehouse != catalog.warehouse) return checked;
    LogWarning("the new storage settings are untried: {}", checked.error().message);
  }
  return Update(access::Principal::Administrator(), catalog, std::move(wanted));
}

Status Registry::Update(const access::Principal& caller, const Catalog& catalog, Catalog wanted) {
  const std::scoped_lock changing(change_mutex_);
  return Change(caller, wanted, "update", [&](store::Transaction& tx) -> Status {
    const std::vector<store::CatalogRecord> stored = TARN_TRY(store::ListCatalogs(tx));
    const auto is = [&](const store::CatalogRecord& record) {
      return std::ranges::contains(stored, record);
    };
    if (!is(catalog) && !is(wanted)) {
      return Fail(ErrorCode::kCommitConflict, "Catalog {} changed meanwhile", catalog.Prefix());
    }
    const bool is_empty = TARN_TRY(store::ListDropped(tx, catalog.id, INT64_MAX, 1)).empty() &&
                          RequireEmpty(tx, catalog);
    if (!is_empty && storage::UsesGoogle(wanted.storage) != storage::UsesGoogle(catalog.storage)) {
      return Invalid("gcs.provider says what gs:// means, and can change only in an empty catalog");
    }
    // Tables stay where they are, so a catalog that may have any keeps its reach to the old place.
    if (!is_empty && wanted.warehouse != catalog.warehouse &&
        !std::ranges::contains(wanted.allowed_locations, catalog.warehouse)) {
      LogInfo("the former warehouse {} remains an allowed location", catalog.warehouse);
      wanted.allowed_locations.push_back(catalog.warehouse);
    }
    return store::UpdateCatalogLocations(tx, wanted);
  });
}

Result<CatalogPtr> Registry::Create(const access::Principal& caller, const Catalog& catalog,
                                    std::string_view display_name) {
  TARN_TRY(Change(caller, catalog, "create", [&](store::Transaction& tx) -> Status {
    if (TARN_TRY(store::HasCatalog(tx, catalog.project, catalog.name))) {
      return Fail(ErrorCode::kAlreadyExists, "Catalog already exists: {}", catalog.Prefix());
    }
    if (catalog.is_default()) {
      TARN_TRY(store::InsertProject(tx, catalog.project, clock_.Now(), display_name));
    }
    TARN_TRY(store::InsertCatalog(tx, catalog, clock_.Now()));
    return {};
  }));
  return Find(catalog.Prefix());
}

Status Registry::Delete(const access::Principal& caller, const Catalog& catalog) {
  return Change(caller, catalog, "delete", [&](store::Transaction& tx) -> Status {
    TARN_TRY(RequireEmpty(tx, catalog));
    TARN_TRY(ForgetAllDropped(tx, catalog));
    TARN_TRY(store::DeleteCatalog(tx, catalog.id));
    if (!catalog.is_default()) return {};
    if (TARN_TRY(store::HasAccounts(tx, catalog.project))) {
      return Fail(ErrorCode::kNotEmpty, "Project {} is not empty: it has service accounts",
                  catalog.project);
    }
    if (TARN_TRY(store::HasBuckets(tx, catalog.project))) {
      return Fail(ErrorCode::kNotEmpty, "Project {} is not empty: it has buckets", catalog.project);
    }
    if (TARN_TRY(store::HasLiveDataproc(tx, catalog.project))) {
      return Fail(ErrorCode::kNotEmpty, "Project {} is not empty: it has clusters or jobs",
                  catalog.project);
    }
    return store::DeleteProject(tx, catalog.project);
  });
}

Status Registry::Change(const access::Principal& caller, const Catalog& catalog,
                        std::string_view verb, const store::Store::Work& work) {
  const Status written = store_.Write([&](store::Transaction& tx) -> Status {
    TARN_TRY(work(tx));
    return store::AppendChange(
        tx, {.at = clock_.Now(),
             .principal = caller.email,
             .project = catalog.project,
             .action = fmt::format("{}.{}", catalog.is_default() ? "project" : "catalog", verb),
             .resource = catalog.Prefix(),
             .detail = catalog.warehouse});
  });
  const Status reloaded = Reload();  // Also after a failure, which may have been a success.
  if (!written || reloaded) return written;
  return Fail(ErrorCode::kCommitUnknown, "{}", reloaded.error().message);
}

}  // namespace tarn::catalog
