#include "api/iam/routes.h"

#include "api/iam/operations.h"

namespace tarn::api::iam {
namespace {

Route RouteOf(const Operation& operation, const Services& services) {
  return {.method = std::string(operation.method),
          .pattern = std::string(operation.pattern),
          .needs = operation.needs,
          .dialect = Dialect::kGoogle,
          .serve = [serve = operation.serve, services](const Exchange& exchange) {
            return serve(services, exchange);
          }};
}

}  // namespace

Routes MakeRoutes(const Services& services) {
  Routes routes;
  for (const Operations operations :
       {ProjectOperations(), PolicyOperations(), RoleOperations(), AccountOperations()}) {
    for (const Operation& operation : operations) routes.push_back(RouteOf(operation, services));
  }
  return routes;
}

}  // namespace tarn::api::iam
