#include "api/admin/admin_route.h"
#include "api/admin/routes.h"
#include "api/door/json.h"

namespace tarn::api::admin {
namespace {

using access::Groups;

Reply ListGroups(Groups& groups, const Exchange& exchange) {
  boost::json::object listed;
  for (const auto& [name, members] : TARN_TRY(groups.List(exchange.caller)))
    listed[name] = ToJson(members);
  return JsonReply({{"groups", std::move(listed)}});
}

Reply AddMember(Groups& groups, const Exchange& exchange) {
  TARN_TRY(groups.Add(exchange.caller, exchange.params["group"], exchange.params["member"]));
  return NoContent();
}

Reply RemoveMember(Groups& groups, const Exchange& exchange) {
  TARN_TRY(groups.Remove(exchange.caller, exchange.params["group"], exchange.params["member"]));
  return NoContent();
}

}  // namespace

Routes GroupRoutes(Groups& groups) {
  return {
      AdminRoute("GET", "/groups", ListGroups, groups),
      AdminRoute("PUT", "/groups/{group}/members/{member}", AddMember, groups),
      AdminRoute("DELETE", "/groups/{group}/members/{member}", RemoveMember, groups),
  };
}

}  // namespace tarn::api::admin
