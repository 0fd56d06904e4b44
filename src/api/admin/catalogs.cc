#include "api/admin/admin_route.h"
#include "api/admin/routes.h"
#include "api/door/json.h"
#include "storage/cloud_settings.h"

namespace tarn::api::admin {
namespace {

using catalog::Registry;

boost::json::object CatalogJson(const catalog::CatalogPtr& catalog) {
  boost::json::object json{{"project", catalog->project},
                           {"name", catalog->name},
                           {"prefix", catalog->Prefix()},
                           {"warehouse", catalog->warehouse},
                           {"allowed-locations", ToJson(catalog->allowed_locations)},
                           {"case-insensitive", catalog->case_insensitive}};
  if (!catalog->storage.empty()) json["storage"] = ToJson(storage::ShownSettings(catalog->storage));
  return json;
}

Result<catalog::CatalogSettings> ReadSettings(JsonObject fields) {
  catalog::CatalogSettings settings;
  settings.warehouse = TARN_TRY(fields.Optional<std::string>("warehouse"));
  settings.allowed_locations = TARN_TRY(fields.Or<std::vector<std::string>>("allowed-locations"));
  settings.case_insensitive = TARN_TRY(fields.Or("case-insensitive", false));
  settings.storage = TARN_TRY(fields.Or<Properties>("storage"));
  return settings;
}

Reply CreateProject(Registry& registry, const Exchange& exchange) {
  const JsonBody body = TARN_TRY(JsonBody::Of(exchange));
  const std::string id = TARN_TRY(body.fields().Required<std::string>("id"));
  const catalog::CatalogSettings settings = TARN_TRY(ReadSettings(body.fields()));
  return JsonReply(CatalogJson(TARN_TRY(registry.CreateProject(exchange.caller, id, settings))));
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
      CatalogJson(TARN_TRY(registry.CreateCatalog(exchange.caller, project, name, settings))));
}

Reply ListCatalogs(Registry& registry, const Exchange& exchange) {
  const std::string_view project = exchange.params["project"];
  TARN_TRY(registry.FindProject(project));
  boost::json::array catalogs;
  for (const catalog::CatalogPtr& catalog : registry.List()) {
    if (catalog->project == project) catalogs.push_back(CatalogJson(catalog));
  }
  return JsonReply({{"catalogs", std::move(catalogs)}});
}

Reply UpdateCatalog(Registry& registry, const Exchange& exchange) {
  const JsonBody body = TARN_TRY(JsonBody::Of(exchange));
  TARN_TRY(AcceptOnly(body.fields(), {"storage"}));
  const Properties changes = TARN_TRY(body.fields().Required<Properties>("storage"));
  return JsonReply(CatalogJson(TARN_TRY(registry.ChangeStorage(
      exchange.caller, exchange.params["project"], exchange.params["name"], changes))));
}

Reply DeleteCatalog(Registry& registry, const Exchange& exchange) {
  TARN_TRY(
      registry.DeleteCatalog(exchange.caller, exchange.params["project"], exchange.params["name"]));
  return NoContent();
}

}  // namespace

Routes CatalogRoutes(Registry& registry) {
  return {

      AdminRoute("GET", "/projects", ListProjects, registry),
      AdminRoute("POST", "/projects", CreateProject, registry),
      AdminRoute("DELETE", "/projects/{project}", DeleteProject, registry),
      AdminRoute("GET", "/projects/{project}/catalogs", ListCatalogs, registry),
      AdminRoute("POST", "/projects/{project}/catalogs", CreateCatalog, registry),
      AdminRoute("PATCH", "/projects/{project}/catalogs/{name}", UpdateCatalog, registry),
      AdminRoute("DELETE", "/projects/{project}/catalogs/{name}", DeleteCatalog, registry),
  };
}

}  // namespace tarn::api::admin
