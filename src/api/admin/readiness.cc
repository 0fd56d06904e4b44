#include "api/admin/routes.h"
#include "api/door/errors.h"
#include "api/door/json.h"
#include "store/changes.h"

namespace tarn::api::admin {

Route ReadinessRoute(store::Store& store) {
  const auto serve = [&store](const Exchange& /*exchange*/) {
    // Anyone may ask, so the cause is not given.
    if (!store.Read(&store::LatestChange)) return IcebergError(503, "The store cannot be read");
    return JsonReply({{"status", "ready"}});
  };
  return {.method = "GET", .pattern = "/readyz", .needs = Audience::kPublic, .serve = serve};
}

}  // namespace tarn::api::admin
