#pragma once

#include "access/audit_log.h"
#include "access/groups.h"
#include "access/identity/identity.h"
#include "access/identity/single_sign_on.h"
#include "api/door/route.h"
#include "catalog/backend.h"
#include "catalog/metastore.h"

namespace tarn::maintenance {
class Service;
}  // namespace tarn::maintenance

namespace tarn::operations {
class Backups;
class Checker;
}  // namespace tarn::operations

// Tarn's own routes, under /admin/v1, which the command line and the console call.
// docs/openapi.yaml describes them.
namespace tarn::api::admin {

Routes CatalogRoutes(catalog::Registry& registry);
Routes ImportRoutes(catalog::Metastore& metastore);
Routes DroppedRoutes(catalog::Metastore& metastore);
Routes UpkeepRoutes(maintenance::Service& upkeep);
Routes CredentialRoutes(access::Identity& identity);
Routes GroupRoutes(access::Groups& groups);
Routes AuditRoutes(access::AuditLog& audit);
Routes TimelineRoutes(catalog::Metastore& metastore);
Routes CheckRoutes(const operations::Checker& checker);
Route BackupRoute(operations::Backups& backups);
Route ChangesRoute(const catalog::Backend& backend);
Route SearchRoute(const catalog::Backend& backend);
Route SessionRoute(std::string default_project, bool runs_jobs);

// `required` says whether the server asks for tokens.
Routes SignInRoutes(access::SingleSignOn& single_sign_on, bool required);

// At /readyz.
Route ReadinessRoute(store::Store& store);

// Hands out `certificate`, in PEM form.
Route AuthorityRoute(std::string_view certificate);

// At /metrics, where Prometheus looks by default.
Route MetricsRoute();

// Lists `others`, and itself, with what each needs.
Route IndexRoute(const Routes& others);

}  // namespace tarn::api::admin
