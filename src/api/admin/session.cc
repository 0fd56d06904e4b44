#include "api/admin/routes.h"
#include "api/door/json.h"

namespace tarn::api::admin {

Route SessionRoute(std::string default_project, bool runs_jobs) {
  const auto serve = [project = std::move(default_project), runs_jobs](const Exchange& exchange) {
    return JsonReply({{"principal", exchange.caller.email},
                      {"administrator", exchange.caller.is_administrator()},
                      {"default-project", project},
                      {"runs-jobs", runs_jobs},
                      {"version", TARN_VERSION}});
  };
  return {.method = "GET",
          .pattern = "/admin/v1/session",
          .needs = Audience::kSignedIn,
          .serve = serve};
}

}  // namespace tarn::api::admin
