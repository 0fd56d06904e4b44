#include "api/application.h"

#include <functional>
#include <utility>

#include "api/admin/routes.h"
#include "api/biglake/routes.h"
#include "api/bigquery/routes.h"
#include "api/console/routes.h"
#include "api/dataproc/routes.h"
#include "api/gateway.h"
#include "api/gcs/routes.h"
#include "api/iam/routes.h"
#include "api/iceberg_rest/routes.h"
#include "api/oauth/routes.h"
#include "api/telemetry.h"
#include "base/crypto.h"
#include "base/log.h"
#include "http/fetch.h"
#include "jobs/service.h"
#include "maintenance/service.h"
#include "operations/backups.h"
#include "operations/checker.h"
#include "replicas/follower.h"
#include "replicas/shared_disk.h"
#include "storage/cloud/check.h"
#include "storage/cloud/clouds.h"
#include "storage/local_disk.h"
#include "storage/schemes.h"
#include "store/postgres/postgres_store.h"
#include "store/sqlite/sqlite_store.h"
#include "vending/pass.h"
#include "vending/vendor.h"

namespace tarn::api {
namespace {

Result<std::string> PostForm(const std::string& url, const std::string& form,
                             const std::string& authorization) {
  http::FetchOptions options{.form = form};
  if (!authorization.empty()) options.headers.emplace_back("Authorization", authorization);
  return http::FetchReply(url, options).transform(&http::Response::Text);
}

// Owns the parts, in the order in which they depend on each other.
class Application final : public http::Service {
 public:
  explicit Application(ApplicationOptions options) : options_(std::move(options)) {}

  Status Open() {
    TARN_TRY(OpenStore());
    TARN_TRY(OpenAccess());
    TARN_TRY(OpenBuckets());
    TARN_TRY(OpenCatalog());
    sql_.emplace(metastore_->backend(), *planner_, options_.query, options_.home,
                 private_dir() / "queries");
    TARN_TRY(OpenJobs());
    Gateway::CatchUp catch_up;
    if (store_->peers().shared()) {
      follower_.emplace(replicas::Follower::Parts{store_->peers(), *authorizer_, *identity_,
                                                  *buckets_, *registry_, metastore_->entries()});
      catch_up = [this] { return follower_->CatchUp(); };
    }
    upkeep_.emplace(*metastore_, sql_->parts(), private_dir() / "upkeep",
                    [this] { return follower_ ? follower_->CatchUp() : Status(); });
    const operations::StorePlace place{private_dir(), options_.store};
    backups_.emplace(metastore_->backend(), place);
    checker_.emplace(metastore_->backend(), place, cloud_modules_);
    gateway_.emplace(
        AllRoutes(), [this](auto token, bool may_block) { return Authenticate(token, may_block); },
        *audit_, std::move(catch_up));
    return {};
  }

  std::optional<http::Response> Screen(const http::Request& head) override {
    return gateway_->Screen(head);
  }
  http::Response Serve(const http::Request& request) override { return gateway_->Serve(request); }
  bool Streams(const http::Request& head) override { return gateway_->Streams(head); }
  http::Reception Receive(const http::Request& head) override { return gateway_->Receive(head); }
  http::Response Refuse(const http::Request& head, int status, std::string_view message) override {
    return gateway_->Refuse(head, status, message);
  }
  void Observe(const http::Request& head, int status, std::chrono::nanoseconds took) override {
    RecordRequest(head, status, took, options_.logged_requests);
  }

 private:
  std::filesystem::path private_dir() const { return options_.data_dir / "private"; }

  Status OpenStore() {
    const std::filesystem::path file = store::sqlite::FileIn(private_dir());
    if (!options_.store) {
      store_ = TARN_TRY(store::sqlite::OpenStore(file));
      return {};
    }
    if (std::error_code ignored; exists(file, ignored)) {
      LogWarning("The catalog in {} is not served; `tarn move-store` moves it", file.string());
    }
    store_ = TARN_TRY(store::postgres::OpenStore(*options_.store, options_.data_dir));
    shared_folders_.emplace(*store_);
    return {};
  }

  Status OpenAccess() {
    authorizer_ = TARN_TRY(access::Authorizer::Open(*store_));
    identity_ = TARN_TRY(access::Identity::Open(*store_, clock_, *authorizer_,
                                                {.token_lifetime = options_.token_lifetime,
                                                 .providers = options_.oidc_providers,
                                                 .fetch = &http::Fetch}));
    policies_.emplace(*store_, clock_, *authorizer_);
    roles_.emplace(*store_, clock_, *authorizer_);
    groups_.emplace(*store_, clock_, *authorizer_);
    audit_.emplace(*store_, clock_, *authorizer_, options_.audit_retention);
    return {};
  }

  Status OpenBuckets() {
    const std::filesystem::path folder = private_dir() / "blobs";
    const auto check = [this, folder](bool writing) {
      using enum replicas::SharedFolders::Use;
      return shared_folders_ ? shared_folders_->RequireBlobs(folder, writing ? kWrite : kRead)
                             : Status();
    };
    const auto redeem = [this](store::Transaction& tx, const access::Principal& bearer) {
      return vending::RedeemPass(metastore_->backend(), tx, bearer);
    };
    buckets_.emplace(*store_, clock_, *authorizer_, folder, check, redeem);
    TARN_TRY(buckets_->Open());
    buckets_->StartSweeping();
    clouds_.emplace(storage::CloudsOptions{
        .modules = cloud_modules_,
        .cache_folder = private_dir() / "file-cache",
        .cache_bytes = options_.file_cache_bytes,
        .settings_of = [this](Tenant tenant) { return registry_->StorageOf(tenant); }});
    return {};
  }

  Status OpenCatalog() {
    const auto project_of = [this](std::string_view bucket) { return buckets_->ProjectOf(bucket); };
    registry_.emplace(*store_, clock_, *authorizer_,
                      catalog::RegistryOptions{.default_project = options_.project,
                                               .default_warehouse = options_.warehouse,
                                               .default_storage = options_.storage,
                                               .warehouses_dir = options_.data_dir / "warehouse",
                                               .private_dir = private_dir(),
                                               .allowed_locations = options_.allowed_locations,
                                               .project_of_bucket = project_of,
                                               .check_warehouse = std::bind_front(
                                                   storage::CheckWarehouse, cloud_modules_)});
    if (shared_folders_) shared_disk_.emplace(disk_, *shared_folders_, *registry_);
    files_.emplace(shared_disk_ ? static_cast<storage::ObjectStore&>(*shared_disk_) : disk_,
                   buckets_->files(), *clouds_);
    TARN_TRY(registry_->Open());
    metastore_.emplace(catalog::Backend{.store = *store_,
                                        .files = *files_,
                                        .clock = clock_,
                                        .registry = *registry_,
                                        .authorizer = *authorizer_},
                       options_.cache_bytes, options_.keep_dropped);
    planner_.emplace(metastore_->backend(), options_.cache_bytes);
    vendor_.emplace(metastore_->backend(), *identity_, *clouds_);
    return {};
  }

  Status OpenJobs() {
    env::ServerUrl url = TARN_TRY(env::ParseServerUrl(options_.jobs.url.value_or(options_.url)));
    jobs_ = TARN_TRY(jobs::Service::Open({.store = *store_,
                                          .clock = clock_,
                                          .authorizer = *authorizer_,
                                          .accounts = identity_->accounts(),
                                          .buckets = *buckets_,
                                          .options = options_.jobs,
                                          .origin = {std::move(url), options_.authority},
                                          .certificate = options_.certificate,
                                          .private_folder = private_dir(),
                                          .home = options_.home}));
    return {};
  }

  Routes AllRoutes() {
    Routes routes = rest::MakeRoutes(*registry_, *metastore_, *planner_, *vendor_);
    routes.append_range(bq::MakeRoutes({.registry = *registry_,
                                        .metastore = *metastore_,
                                        .policies = *policies_,
                                        .sql = *sql_,
                                        .objects = buckets_->objects()}));
    routes.append_range(oauth::MakeRoutes(*identity_));
    routes.append_range(iam::MakeRoutes({.registry = *registry_,
                                         .metastore = *metastore_,
                                         .authorizer = *authorizer_,
                                         .policies = *policies_,
                                         .roles = *roles_,
                                         .accounts = identity_->accounts()}));
    routes.append_range(gcs::MakeRoutes({.storage = *buckets_, .policies = *policies_}));
    routes.append_range(biglake::MakeRoutes(*registry_));
    routes.append_range(dataproc::MakeRoutes(*jobs_));
    routes.append_range(admin::CatalogRoutes(*registry_));
    routes.append_range(admin::ImportRoutes(*metastore_));
    routes.append_range(admin::DroppedRoutes(*metastore_));
    routes.append_range(admin::UpkeepRoutes(*upkeep_));
    routes.append_range(admin::CredentialRoutes(*identity_));
    routes.append_range(admin::GroupRoutes(*groups_));
    routes.append_range(admin::AuditRoutes(*audit_));
    routes.append_range(admin::TimelineRoutes(*metastore_));
    routes.append_range(admin::CheckRoutes(*checker_));
    routes.append_range(admin::SignInRoutes(single_sign_on_, options_.require_auth));
    routes.append_range(console::MakeRoutes(options_.console));
    routes.push_back(admin::BackupRoute(*backups_));
    routes.push_back(admin::SearchRoute(metastore_->backend()));
    routes.push_back(admin::SessionRoute(options_.project, options_.jobs.enabled));
    routes.push_back(admin::AuthorityRoute(options_.authority));
    routes.push_back(admin::ChangesRoute(metastore_->backend()));
    routes.push_back(admin::ReadinessRoute(*store_));
    routes.push_back(admin::MetricsRoute());
    routes.push_back(admin::IndexRoute(routes));
    return routes;
  }

  std::optional<Result<access::Principal>> Authenticate(std::optional<std::string_view> token,
                                                        bool may_block) {
    if (!options_.require_auth) return access::Principal::Administrator();
    if (!token) {
      return Fail(ErrorCode::kUnauthenticated,
                  "A bearer token is required: `tarn token` prints one");
    }
    if (SecretsEqual(*token, options_.admin_secret)) return access::Principal::Administrator();
    return may_block ? identity_->Authenticate(*token) : identity_->TryAuthenticate(*token);
  }

  const ApplicationOptions options_;
  const Clock& clock_ = SystemClock();
  const storage::CloudModules cloud_modules_{.folder = options_.home / "libexec/tarn",
                                             .authorities = http::FindAuthorities().value_or("")};
  access::SingleSignOn single_sign_on_{options_.oidc_providers, &http::Fetch, &PostForm};
  storage::LocalDisk disk_{storage::SyncThreads()};
  std::unique_ptr<store::Store> store_;
  std::optional<replicas::SharedFolders> shared_folders_;
  std::unique_ptr<access::Authorizer> authorizer_;
  std::unique_ptr<access::Identity> identity_;
  std::optional<access::Policies> policies_;
  std::optional<access::CustomRoles> roles_;
  std::optional<access::Groups> groups_;
  std::optional<access::AuditLog> audit_;
  std::optional<buckets::Service> buckets_;
  std::optional<storage::Clouds> clouds_;
  std::optional<storage::SchemeRouter> files_;
  std::optional<catalog::Registry> registry_;
  std::optional<replicas::SharedDisk> shared_disk_;
  std::optional<catalog::Metastore> metastore_;
  std::optional<scan::Planner> planner_;
  std::optional<vending::Vendor> vendor_;
  std::optional<query::Service> sql_;
  std::unique_ptr<jobs::Service> jobs_;
  std::optional<replicas::Follower> follower_;
  std::optional<maintenance::Service> upkeep_;
  std::optional<operations::Backups> backups_;
  std::optional<operations::Checker> checker_;
  std::optional<Gateway> gateway_;
};

}  // namespace

Result<std::unique_ptr<http::Service>> OpenApplication(const ApplicationOptions& options) {
  auto application = std::make_unique<Application>(options);
  TARN_TRY(application->Open());
  return application;
}

}  // namespace tarn::api
