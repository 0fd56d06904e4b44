#include "api/admin/routes.h"

#include "api/door/json.h"

namespace tarn::api::admin {
namespace {

using catalog::Registry;

boost::json::object ToJson(const catalog::CatalogPtr& catalog) {
  return {{"project", catalog->project},
          {"name", catalog->name},
          {"prefix", catalog->Prefix()},
          {"warehouse", catalog->warehouse},
          {"allowed-locations", tarn::ToJson(catalog->allowed_locations)},
          {"case-insensitive", catalog->case_insensitive}};
}

Result<catalog::CatalogSettings> ReadSettings(JsonObject fields) {
  catalog::CatalogSettings settings;
  settings.warehouse = TARN_TRY(fields.Optional<std::string>("warehouse"));
  settings.allowed_locations = TARN_TRY(fields.Or<std::vector<std::string>>("allowed-locations"));
  settings.case_insensitive = TARN_TRY(fields.Or("case-insensitive", false));
  return settings;
}

Reply CreateProject(Registry& registry, const Exchange& exchange) {
  const JsonBody body = TARN_TRY(JsonBody::Of(exchange));
  const std::string id = TARN_TRY(body.fields().Required<std::string>("id"));
  const catalog::CatalogSettings settings = TARN_TRY(ReadSettings(body.fields()));
  return JsonReply(ToJson(TARN_TRY(registry.CreateProject(exchange.caller, id, settings))));
}

Reply ListProjects(Registry& registry, const Exchange& /*exchange*/) {
  boost::json::array projects;
  for (const catalog::CatalogPtr& catalog : registry.List()) {
    if (catalog->is_default()) projects.push_back(boost::json::object{{"id", catalog->project}});
  }
  return JsonReply({{"projects", std::move(projects)}});
}

Reply DeleteProject(Registry& registry, const Exchange& exchange) {
  TARN_TRY(registry.DeleteProject(exchange.caller, exchange.params["project"]));
  return NoContent();
}

Reply CreateCatalog(Registry& registry, const Exchange& exchange) {
  const JsonBody body = TARN_TRY(JsonBody::Of(exchange));
  const std::string name = TARN_TRY(body.fields().Required<std::string>("name"));
  const catalog::CatalogSettings settings = TARN_TRY(ReadSettings(body.fields()));
  const std::string project(exchange.params["project"]);
  return JsonReply(
      ToJson(TARN_TRY(registry.CreateCatalog(exchange.caller, project, name, settings))));
}

Reply ListCatalogs(Registry& registry, const Exchange& exchange) {
  const std::string_view project = exchange.params["project"];
  TARN_TRY(registry.FindProject(project));
  boost::json::array catalogs;
  for (const catalog::CatalogPtr& catalog : registry.List()) {
    if (catalog->project == project) catalogs.push_back(ToJson(catalog));
  }
  return JsonReply({{"catalogs", std::move(catalogs)}});
}

Reply DeleteCatalog(Registry& registry, const Exchange& exchange) {
  TARN_TRY(
      registry.DeleteCatalog(exchange.caller, exchange.params["project"], exchange.params["name"]));
  return NoContent();
}

Reply IssueToken(const access::Tokens& tokens, const Exchange& exchange) {
  const JsonBody body = TARN_TRY(JsonBody::Of(exchange));
  const std::string subject = TARN_TRY(body.fields().Or("subject", exchange.caller.email));
  return JsonReply({{"token", tokens.Issue({.email = subject})}});
}

template <class Service>
Route AdminRoute(std::string method, std::string_view path,
                 Reply (*serve)(Service&, const Exchange&), Service& service) {
  return {.method = std::move(method),
          .pattern = fmt::format("/admin/v1{}", path),
          .serve = [serve, &service](const Exchange& exchange) -> Reply {
            if (exchange.caller.is_administrator()) return serve(service, exchange);
            return Fail(ErrorCode::kForbidden, "Only an administrator may do this");
          }};
}

}  // namespace

Routes MakeRoutes(Registry& registry, const access::Tokens& tokens) {
  return {
      AdminRoute("POST", "/tokens", IssueToken, tokens),
      AdminRoute("GET", "/projects", ListProjects, registry),
      AdminRoute("POST", "/projects", CreateProject, registry),
      AdminRoute("DELETE", "/projects/{project}", DeleteProject, registry),
      AdminRoute("GET", "/projects/{project}/catalogs", ListCatalogs, registry),
      AdminRoute("POST", "/projects/{project}/catalogs", CreateCatalog, registry),
      AdminRoute("DELETE", "/projects/{project}/catalogs/{name}", DeleteCatalog, registry),
  };
}

}  // namespace tarn::api::admin
