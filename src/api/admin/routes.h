#pragma once

#include "access/audit_log.h"
#include "access/groups.h"
#include "access/identity/identity.h"
#include "api/door/route.h"
#include "catalog/backend.h"
#include "catalog/metastore.h"

namespace tarn::maintenance {
class Service;
}  // namespace tarn::maintenance

// Tarn's own routes, under /admin/v1, which the command line calls.
namespace tarn::api::admin {

Routes CatalogRoutes(catalog::Registry& registry);
Routes ImportRoutes(catalog::Metastore& metastore);
Routes DroppedRoutes(catalog::Metastore& metastore);
Routes UpkeepRoutes(maintenance::Service& upkeep);
Routes CredentialRoutes(access::Identity& identity);
Routes GroupRoutes(access::Groups& groups);
Routes AuditRoutes(access::AuditLog& audit);
Route ChangesRoute(const catalog::Backend& backend);

// At /readyz.
Route ReadinessRoute(store::Store& store);

// Hands out `certificate`, in PEM form.
Route AuthorityRoute(std::string_view certificate);

// At /metrics, where Prometheus looks by default.
Route MetricsRoute();

// Lists `others`, and itself, with what each needs.
Route IndexRoute(const Routes& others);

}  // namespace tarn::api::admin
