#include "api/iceberg_rest/namespaces.h"

#include <set>

#include "api/door/json.h"
#include "api/iceberg_rest/paging.h"

namespace tarn::api::rest {
namespace {

http::Response NamespaceReply(const catalog::Namespace& space) {
  return JsonReply({{"namespace", ToJson(space.name)}, {"properties", ToJson(space.properties)}});
}

}  // namespace

Reply ListNamespaces(const Request& request) {
  const http::Request& http = request.exchange.request;
  const catalog::PageRequest page = TARN_TRY(ReadPage(http));
  const catalog::Listing listing = TARN_TRY(request.metastore.lister().Namespaces(
      request.call, SplitNamespace(http.Query("parent").value_or("")), page));
  boost::json::array namespaces;
  for (const std::string& name : listing.names) {
    namespaces.emplace_back(ToJson(listing.space)).get_array().emplace_back(name);
  }
  return PageReply("namespaces", std::move(namespaces), listing);
}

Reply CreateNamespace(const Request& request) {
  const JsonBody body = TARN_TRY(JsonBody::Of(request.exchange));
  catalog::Namespace space;
  space.name = TARN_TRY(body.fields().Required<catalog::NamespaceName>("namespace"));
  space.properties = TARN_TRY(body.fields().Or<Properties>("properties"));
  TARN_TRY(request.metastore.namespaces().Create(request.call, space.name, space.properties));
  return NamespaceReply(space);
}

Reply LoadNamespace(const Request& request) {
  return request.metastore.namespaces()
      .Load(request.call, request.Namespace())
      .transform(NamespaceReply);
}

Reply NamespaceExists(const Request& request) {
  TARN_TRY(request.metastore.namespaces().Load(request.call, request.Namespace()));
  return NoContent();
}

Reply DropNamespace(const Request& request) {
  TARN_TRY(request.metastore.namespaces().Drop(request.call, request.Namespace()));
  return NoContent();
}

Reply UpdateNamespace(const Request& request) {
  const JsonBody body = TARN_TRY(JsonBody::Of(request.exchange));
  catalog::PropertyUpdate update;
  update.updates = TARN_TRY(body.fields().Or<Properties>("updates"));
  update.removals = TARN_TRY(body.fields().Or<std::vector<std::string>>("removals"));
  const std::vector<std::string> missing =
      TARN_TRY(request.metastore.namespaces().Update(request.call, request.Namespace(), update));

  boost::json::array updated;
  for (const auto& [key, value] : update.updates) updated.emplace_back(key);
  std::set<std::string_view> removed(update.removals.begin(), update.removals.end());
  for (const std::string& key : missing) removed.erase(key);
  return JsonReply({{"updated", std::move(updated)},
                    {"removed", boost::json::array(removed.begin(), removed.end())},
                    {"missing", ToJson(missing)}});
}

}  // namespace tarn::api::rest
