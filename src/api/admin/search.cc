#include "catalog/search.h"

#include "api/admin/admin_route.h"
#include "api/admin/routes.h"
#include "api/door/json.h"

namespace tarn::api::admin {
namespace {

constexpr std::int64_t kUsualMatches = 100;

Reply SearchNames(const catalog::Backend& backend, const Exchange& exchange) {
  const catalog::Call call = TARN_TRY(CallOf(backend.registry, exchange));
  const std::int64_t limit = TARN_TRY(ReadCount(exchange.request, "limit")).value_or(kUsualMatches);
  const catalog::Matches matches = TARN_TRY(catalog::Search(
      backend, call, exchange.request.Query("text").value_or(""), static_cast<std::size_t>(limit)));
  boost::json::array found;
  for (const auto& [kind, name] : matches.found) {
    boost::json::object json{{"kind", kind ? KindWord(*kind) : "namespace"},
                             {"namespace", ToJson(name.space)}};
    if (kind) json["name"] = name.name;
    found.push_back(std::move(json));
  }
  return JsonReply({{"matches", std::move(found)}, {"more", matches.more}});
}

}  // namespace

Route SearchRoute(const catalog::Backend& backend) {
  return AdminRoute("GET", "/catalogs/{prefix}/search", SearchNames, backend, Audience::kSignedIn);
}

}  // namespace tarn::api::admin
