#include "api/iceberg_rest/routes.h"

#include <array>
#include <functional>

#include "api/door/json.h"
#include "api/iceberg_rest/delegation.h"
#include "api/iceberg_rest/entries.h"
#include "api/iceberg_rest/namespaces.h"
#include "api/iceberg_rest/planning.h"
#include "api/iceberg_rest/tables.h"
#include "storage/cloud_settings.h"

namespace tarn::api::rest {
namespace {

using namespace access;  // For the names of permissions.

constexpr EntryKind kTable = EntryKind::kTable;
constexpr EntryKind kView = EntryKind::kView;

// Where clients find the door, and how their paths name a catalog there.
struct Address {
  std::string_view uri;
  std::string_view prefix_pattern;
  std::string (catalog::Catalog::*prefix)() const;
};

constexpr auto kAddresses = std::to_array<Address>({
    {"/iceberg", "{prefix}", &catalog::Catalog::Prefix},
    // Google's.
    {"/iceberg/v1/restcatalog", "projects/{project}/catalogs/{catalog}",
     &catalog::Catalog::ResourceName},
});

struct Operation {
  std::string_view method;
  std::string_view path;  // After /v1/{prefix}.
  Needs needs;
  Reply (*serve)(const Request&);
  EntryKind kind = kTable;
  std::optional<http::Response> (*shortcut)(const Request&) = nullptr;
};

// clang-format off
constexpr auto kOperations = std::to_array<Operation>({
    {"GET",    "/namespaces", Audience::kSignedIn, ListNamespaces},
    {"POST",   "/namespaces", kNamespacesCreate, CreateNamespace},
    {"GET",    "/namespaces/{namespace}", kNamespacesGet, LoadNamespace},
    {"HEAD",   "/namespaces/{namespace}", kNamespacesGet, NamespaceExists},
    {"DELETE", "/namespaces/{namespace}", kNamespacesDelete, DropNamespace},
    {"POST",   "/namespaces/{namespace}/properties", kNamespacesUpdate, UpdateNamespace},

    {"GET",    "/namespaces/{namespace}/tables", kTablesList, ListEntries},
    {"POST",   "/namespaces/{namespace}/tables", kTablesCreate, CreateEntry},
    {"POST",   "/namespaces/{namespace}/register", kTablesRegister, RegisterEntry},
    {"GET",    "/namespaces/{namespace}/tables/{table}", kTablesGet, LoadEntry, kTable, LoadCached},
    {"HEAD",   "/namespaces/{namespace}/tables/{table}", kTablesGet, EntryExists},
    {"POST",   "/namespaces/{namespace}/tables/{table}", kTablesUpdate, CommitEntry},
    {"DELETE", "/namespaces/{namespace}/tables/{table}", kTablesDelete, DropEntry},
    {"POST",   "/namespaces/{namespace}/tables/{table}/unregister", kTablesDelete, UnregisterTable},
    {"POST",   "/namespaces/{namespace}/tables/{table}/metrics", kTablesGet, ReportMetrics},
    {"GET",    "/namespaces/{namespace}/tables/{table}/credentials", kTablesGet, LoadCredentials},
    {"POST",   "/namespaces/{namespace}/tables/{table}/sign", kTablesGet, SignRequest},
    {"POST",   "/tables/rename", kTablesDelete, RenameEntry},
    {"POST",   "/transactions/commit", kTablesUpdate, CommitTransaction},

    {"POST",   "/namespaces/{namespace}/tables/{table}/plan", kTablesGet, PlanScan},
    {"GET",    "/namespaces/{namespace}/tables/{table}/plan/{plan-id}", kTablesGet, FetchPlan},
    {"DELETE", "/namespaces/{namespace}/tables/{table}/plan/{plan-id}", kTablesGet, CancelPlan},
    {"POST",   "/namespaces/{namespace}/tables/{table}/tasks", kTablesGet, FetchScanTasks},

    {"GET",    "/namespaces/{namespace}/views", kTablesList, ListEntries, kView},
    {"POST",   "/namespaces/{namespace}/views", kTablesCreate, CreateEntry, kView},
    {"POST",   "/namespaces/{namespace}/register-view", kTablesRegister, RegisterEntry, kView},
    {"GET",    "/namespaces/{namespace}/views/{view}", kTablesGet, LoadEntry, kView, LoadCached},
    {"HEAD",   "/namespaces/{namespace}/views/{view}", kTablesGet, EntryExists, kView},
    {"POST",   "/namespaces/{namespace}/views/{view}", kTablesUpdate, CommitEntry, kView},
    {"DELETE", "/namespaces/{namespace}/views/{view}", kTablesDelete, DropEntry, kView},
    {"POST",   "/views/rename", kTablesDelete, RenameEntry, kView},
});
// clang-format on

Reply Config(const Address& address, const catalog::Registry& registry, const Exchange& exchange) {
  const catalog::CatalogPtr catalog =
      TARN_TRY(registry.FindWarehouse(exchange.request.Query("warehouse").value_or("")));
  boost::json::array endpoints;
  for (const Operation& operation : kOperations) {
    endpoints.emplace_back(fmt::format("{} /v1/{{prefix}}{}", operation.method, operation.path));
  }
  Properties defaults = storage::ClientSettings(catalog->storage);
  if (!storage::UsesGoogle(catalog->storage)) {
    // Where clients find the built-in buckets.
    defaults["gcs.service.host"] = exchange.request.Origin();
    defaults["gcs.project-id"] = catalog->project;
  }
  const std::string lifetime = fmt::format("PT{}M", catalog::kIdempotencyKeyLifetime.count());
  return JsonReply(
      {{"defaults", ToJson(defaults)},
       {"overrides", boost::json::object{{"prefix", std::invoke(address.prefix, catalog)}}},
       {"endpoints", std::move(endpoints)},
       {"idempotency-key-lifetime", lifetime}});
}

Route RouteOf(const Address& address, const Operation& operation, const catalog::Registry& registry,
              catalog::Metastore& metastore, scan::Planner& planner, vending::Vendor& vendor) {
  const auto read = [&](const Exchange& exchange) -> Result<Request> {
    catalog::Call call = TARN_TRY(ReadCall(registry, exchange));
    return Request{.exchange = exchange,
                   .metastore = metastore,
                   .planner = planner,
                   .vendor = vendor,
                   .call = std::move(call),
                   .kind = operation.kind};
  };
  Route route{
      .method = std::string(operation.method),
      .pattern = fmt::format("{}/v1/{}{}", address.uri, address.prefix_pattern, operation.path),
      .needs = operation.needs,
      .serve = [read, &operation](const Exchange& exchange) {
        return read(exchange).and_then(operation.serve);
      }};
  if (operation.shortcut == nullptr) return route;
  route.shortcut = [read, &operation](const Exchange& exchange) {
    const Result<Request> request = read(exchange);
    return request ? operation.shortcut(*request) : std::nullopt;
  };
  return route;
}

}  // namespace

Routes MakeRoutes(const catalog::Registry& registry, catalog::Metastore& metastore,
                  scan::Planner& planner, vending::Vendor& vendor) {
  Routes routes;
  for (const Address& address : kAddresses) {
    routes.push_back(
        {.method = "GET",
         .pattern = fmt::format("{}/v1/config", address.uri),
         .needs = Audience::kSignedIn,
         .serve = [&](const Exchange& exchange) { return Config(address, registry, exchange); }});
    for (const Operation& operation : kOperations) {
      routes.push_back(RouteOf(address, operation, registry, metastore, planner, vendor));
    }
  }
  return routes;
}

}  // namespace tarn::api::rest
