#include "api/application.h"

#include <utility>

#include "api/admin/routes.h"
#include "api/gateway.h"
#include "api/iceberg_rest/routes.h"
#include "base/crypto.h"
#include "storage/local_disk.h"
#include "store/sqlite/sqlite_store.h"

namespace tarn::api {
namespace {

// Owns the parts, in the order in which they depend on each other.
class Application final : public http::Service {
 public:
  explicit Application(ApplicationOptions options) : options_(std::move(options)) {}

  Status Open() {
    const std::filesystem::path private_dir = options_.data_dir / "private";
    store_ = TARN_TRY(store::sqlite::OpenStore(private_dir / "catalog.db"));
    tokens_ =
        std::make_unique<access::Tokens>(TARN_TRY(access::Tokens::Open(*store_, SystemClock())));
    registry_ = std::make_unique<catalog::Registry>(
        *store_, SystemClock(),
        catalog::RegistryOptions{.default_project = options_.project,
                                 .default_warehouse = options_.warehouse,
                                 .warehouses_dir = options_.data_dir / "warehouse",
                                 .private_dir = private_dir,
                                 .allowed_locations = options_.allowed_locations});
    TARN_TRY(registry_->Open());
    metastore_ = std::make_unique<catalog::Metastore>(
        catalog::Backend{
            .store = *store_, .files = disk_, .clock = SystemClock(), .registry = *registry_},
        options_.cache_bytes);

    Routes routes = rest::MakeRoutes(*registry_, *metastore_);
    routes.append_range(admin::MakeRoutes(*registry_, *tokens_));
    gateway_ =
        std::make_unique<Gateway>(routes, [this](auto token) { return Authenticate(token); });
    return {};
  }

  std::optional<http::Response> Screen(const http::Request& head) override {
    return gateway_->Screen(head);
  }
  http::Response Serve(const http::Request& request) override { return gateway_->Serve(request); }
  http::Response Refuse(const http::Request& head, int status, std::string_view message) override {
    return gateway_->Refuse(head, status, message);
  }

 private:
  Result<access::Principal> Authenticate(std::optional<std::string_view> token) const {
    if (!options_.require_auth) return access::Principal::Administrator();
    if (!token) {
      return Fail(ErrorCode::kUnauthenticated,
                  "A bearer token is required: `tarn token` prints one");
    }
    if (SecretsEqual(*token, options_.admin_secret)) return access::Principal::Administrator();
    return tokens_->Verify(*token);
  }

  const ApplicationOptions options_;
  storage::LocalDisk disk_;
  std::unique_ptr<store::Store> store_;
  std::unique_ptr<access::Tokens> tokens_;
  std::unique_ptr<catalog::Registry> registry_;
  std::unique_ptr<catalog::Metastore> metastore_;
  std::unique_ptr<Gateway> gateway_;
};

}  // namespace

Result<std::unique_ptr<http::Service>> OpenApplication(const ApplicationOptions& options) {
  auto application = std::make_unique<Application>(options);
  TARN_TRY(application->Open());
  return application;
}

}  // namespace tarn::api
