#include "api/admin/admin_route.h"
#include "api/admin/routes.h"
#include "api/door/google.h"

namespace tarn::api::admin {
namespace {

Reply ReadAudit(access::AuditLog& audit, const Exchange& exchange) {
  store::ChangeQuery query{.project = exchange.request.Query("project")};
  if (query.project == "") query.project.reset();
  query.after = TARN_TRY(ReadCount(exchange.request, "after")).value_or(0);
  query.limit = TARN_TRY(ReadCount(exchange.request, "limit")).value_or(access::kMaxAuditPageSize);
  query.newest_first = TARN_TRY(ReadFlag(exchange.request, "newest-first"));
  boost::json::array entries;
  for (const store::ChangeRecord& entry : TARN_TRY(audit.Read(exchange.caller, query))) {
    entries.push_back({{"id", entry.id},
                       {"time", FormatTimestamp(entry.at)},
                       {"principal", entry.principal},
                       {"project", entry.project},
                       {"action", entry.action},
                       {"resource", entry.resource},
                       {"outcome", entry.denied ? "denied" : "ok"},
                       {"detail", entry.detail}});
  }
  return JsonReply({{"entries", std::move(entries)}});
}

}  // namespace

Routes AuditRoutes(access::AuditLog& audit) {
  return {AdminRoute("GET", "/audit", ReadAudit, audit, access::kAuditRead)};
}

}  // namespace tarn::api::admin
