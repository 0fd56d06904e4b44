#include <algorithm>
#include <ranges>
#include <utility>

#include "base/log.h"
#include "base/text.h"
#include "catalog/registry.h"
#include "storage/cloud_settings.h"
#include "storage/schemes.h"
#include "store/accounts.h"
#include "store/buckets.h"
#include "store/changes.h"
#include "store/dataproc.h"
#include "store/dropped.h"
#include "store/namespaces.h"
#include "store/purges.h"

// Creating, changing and deleting projects and catalogs.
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
