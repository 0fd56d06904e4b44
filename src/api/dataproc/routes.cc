#include "api/dataproc/routes.h"

#include "api/dataproc/calls.h"

namespace tarn::api::dataproc {

jobs::Name NameIn(const Exchange& exchange) {
  return {.project = std::string(exchange.params["project"]),
          .region = std::string(exchange.params["region"]),
          .id = std::string(exchange.params.Find("id").value_or(""))};
}

std::string Parameter(const Exchange& exchange, std::string_view name) {
  return exchange.request.Query(name).value_or("");
}

namespace {

Reply ListRegions(jobs::Service& service, const Exchange& exchange) {
  const std::vector<std::string> regions =
      TARN_TRY(service.Regions(exchange.caller, std::string(exchange.params["project"])));
  return JsonReply({{"regions", ToJson(regions)}});
}

}  // namespace

Routes MakeRoutes(jobs::Service& service) {
  Routes routes;
  for (const Calls calls : {ClusterCalls(), RunCalls(), OperationCalls()}) {
    for (const Call& call : calls) {
      routes.push_back({.method = std::string(call.method),
                        .pattern = fmt::format("/v1/projects/{{project}}{}", call.path),
                        .needs = call.needs,
                        .dialect = Dialect::kGoogle,
                        .serve = std::bind_front(call.serve, std::ref(service))});
    }
  }
  routes.push_back({.method = "POST",
                    .pattern = "/admin/v1/projects/{project}/clusters/{id}:openShell",
                    .needs = Audience::kAdministrator,
                    .serve = std::bind_front(OpenShell, std::ref(service))});
  routes.push_back({.method = "GET",
                    .pattern = "/admin/v1/projects/{project}/regions",
                    .needs = access::kClustersList,
                    .serve = std::bind_front(ListRegions, std::ref(service))});
  return routes;
}

}  // namespace tarn::api::dataproc
