#include "api/admin/routes.h"
#include "api/door/json.h"

namespace tarn::api::admin {
namespace {

std::string_view NameOf(const Needs& needs) {
  if (const auto* permission = std::get_if<access::Permission>(&needs)) return permission->name;
  switch (std::get<Audience>(needs)) {
    case Audience::kUndeclared:
      return "";
    case Audience::kPublic:
      return "public";
    case Audience::kSignedIn:
      return "signed-in";
    case Audience::kAdministrator:
      return "administrator";
  }
  std::unreachable();
}

}  // namespace

Route IndexRoute(const Routes& others) {
  Route index{.method = "GET", .pattern = "/admin/v1/routes", .needs = Audience::kAdministrator};
  boost::json::array listed;
  const auto list = [&](const Route& route) {
    listed.push_back(
        {{"method", route.method}, {"pattern", route.pattern}, {"needs", NameOf(route.needs)}});
  };
  for (const Route& route : others) list(route);
  list(index);
  index.serve = [reply = JsonReply({{"routes", std::move(listed)}})](const Exchange& /*exchange*/) {
    return reply;
  };
  return index;
}

}  // namespace tarn::api::admin
