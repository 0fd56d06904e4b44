#include "api/bigquery/routes.h"

#include "api/bigquery/loads.h"
#include "api/bigquery/operations.h"

namespace tarn::api::bq {
namespace {

Route RouteOf(const Operation& operation, const Services& services) {
  return {.method = std::string(operation.method),
          .pattern = std::string(kServicePath).append(operation.path),
          .needs = operation.needs,
          .dialect = Dialect::kBigQuery,
          .serve = [serve = operation.serve, services](const Exchange& exchange) {
            return serve({.services = services, .exchange = exchange});
          }};
}

}  // namespace

Routes MakeRoutes(const Services& services) {
  std::vector<Operation> all;
  for (const Operations operations :
       {ProjectOperations(), DatasetOperations(), TableOperations(), PolicyOperations(),
        JobOperations(), ResultOperations(), StreamingOperations()}) {
    all.append_range(operations);
  }
  Routes routes = UploadRoutes(services);
  for (const Operation& operation : all) routes.push_back(RouteOf(operation, services));
  routes.push_back(OwnRowsRoute(services));
  const auto describe = [all](const Exchange& exchange) -> Reply {
    return JsonReply(Discovery(all, exchange.request.Origin()));
  };
  for (const char* pattern : {"/$discovery/rest", "/discovery/v1/apis/bigquery/v2/rest"}) {
    routes.push_back({.method = "GET",
                      .pattern = pattern,
                      .needs = Audience::kPublic,
                      .dialect = Dialect::kBigQuery,
                      .serve = describe});
  }
  return routes;
}

}  // namespace tarn::api::bq
