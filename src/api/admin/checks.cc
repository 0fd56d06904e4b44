#include "api/admin/admin_route.h"
#include "api/admin/routes.h"
#include "api/door/json.h"
#include "operations/checker.h"

namespace tarn::api::admin {
namespace {

using operations::Checker;

boost::json::array FindingsJson(const std::vector<operations::Finding>& findings) {
  boost::json::array all;
  for (const auto& [subject, outcome] : findings) {
    boost::json::object json{{"subject", subject}};
    if (!outcome) json["problem"] = Printable(outcome.error().message);
    all.push_back(std::move(json));
  }
  return all;
}

Reply CheckServer(const Checker& checker, const Exchange& exchange) {
  boost::json::array findings = FindingsJson(TARN_TRY(checker.Server(exchange.caller)));
  return JsonReply({{"findings", std::move(findings)}});
}

Reply CheckCatalog(const Checker& checker, const Exchange& exchange) {
  const catalog::Call call = TARN_TRY(CallOf(checker.backend().registry, exchange));
  const std::int64_t from = TARN_TRY(ReadCount(exchange.request, "from")).value_or(0);
  std::vector<operations::Finding> findings;
  if (from == 0) findings.push_back(TARN_TRY(checker.Warehouse(call)));
  const operations::EntryFindings entries = TARN_TRY(checker.Entries(call, from));
  findings.append_range(entries.problems);
  boost::json::object reply{{"findings", FindingsJson(findings)}, {"checked", entries.checked}};
  if (entries.next) reply["next"] = *entries.next;
  return JsonReply(reply);
}

}  // namespace

Routes CheckRoutes(const Checker& checker) {
  return {AdminRoute("GET", "/check", CheckServer, checker),
          AdminRoute("GET", "/catalogs/{prefix}/check", CheckCatalog, checker)};
}

}  // namespace tarn::api::admin
