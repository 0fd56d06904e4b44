#include "cli/commands/catalog_commands.h"

#include <utility>

#include <fmt/ranges.h>

#include "cli/client/table.h"
#include "cli/settings/values.h"
#include "http/escape.h"

namespace tarn::cli {
namespace {

namespace json = boost::json;

// The projects, or one project's catalogs.
struct Collection {
  std::string_view noun;
  std::string_view name_key;
  std::string path;
};

Collection Projects() { return {"project", "id", "/admin/v1/projects"}; }

Collection Catalogs(std::string_view project) {
  return {"catalog", "name", fmt::format("/admin/v1/projects/{}/catalogs", http::Escape(project))};
}

Result<json::object> ReadStorage(const std::vector<std::string>& typed) {
  Properties settings;
  for (const std::string& setting : typed) TARN_TRY(AddStorageSetting(setting, {}, settings));
  return ToJson(settings);
}

// Relative paths are resolved here, since the server has another working directory.
Result<json::object> Describe(const CatalogOptions& options) {
  json::object body;
  if (options.warehouse) {
    const std::string warehouse = TARN_TRY(ParseLocation(*options.warehouse, {}));
    body["warehouse"] = warehouse;
  }
  json::array allowed;
  for (const std::string& typed : options.allowed_locations) {
    const std::string location = TARN_TRY(ParseLocation(typed, {}));
    allowed.emplace_back(location);
  }
  if (!allowed.empty()) body["allowed-locations"] = std::move(allowed);
  if (options.case_insensitive) body["case-insensitive"] = true;
  json::object storage = TARN_TRY(ReadStorage(options.storage));
  if (!storage.empty()) body["storage"] = std::move(storage);
  return body;
}

Result<Row> CatalogRow(const json::value& catalog) {
  Row row = CellsAt(catalog, {"/name", "/prefix", "/warehouse"});
  const bool insensitive = TARN_TRY(Field<bool>(catalog, "case-insensitive"));
  const auto allowed = TARN_TRY(Field<std::vector<std::string>>(catalog, "allowed-locations"));
  row.emplace_back(insensitive ? "insensitive" : "sensitive");
  row.push_back(fmt::to_string(fmt::join(allowed, ", ")));
  return row;
}

Result<Answer> CreateIn(const Collection& collection, std::string_view name,
                        const CatalogOptions& options, AdminClient& client) {
  json::object body = TARN_TRY(Describe(options));
  body[collection.name_key] = name;
  const json::value catalog = TARN_TRY(client.Call("POST", collection.path, body));
  const std::string prefix = TARN_TRY(Field<std::string>(catalog, "prefix"));
  const std::string warehouse = TARN_TRY(Field<std::string>(catalog, "warehouse"));
  return Answer{
      fmt::format("Created {} {}, with its tables in {}\nClients connect with uri={}/iceberg and "
                  "warehouse={}\n",
                  collection.noun, name, warehouse, client.url(), prefix),
      catalog};
}

Result<Answer> DeleteFrom(const Collection& collection, std::string_view name,
                          AdminClient& client) {
  TARN_TRY(client.Call("DELETE", fmt::format("{}/{}", collection.path, http::Escape(name))));
  return Answer{fmt::format("Deleted {} {}\n", collection.noun, name)};
}

}  // namespace

Result<Answer> Execute(const CreateProject& command, AdminClient& client) {
  return CreateIn(Projects(), command.id, command.options, client);
}

Result<Answer> Execute(const ListProjects& /*command*/, AdminClient& client) {
  const json::value reply = TARN_TRY(client.Call("GET", Projects().path));
  return Tabulate(reply, "projects", {{"ID", "/id"}});
}

Result<Answer> Execute(const DeleteProject& command, AdminClient& client) {
  return DeleteFrom(Projects(), command.id, client);
}

Result<Answer> Execute(const CreateCatalog& command, AdminClient& client) {
  return CreateIn(Catalogs(client.Project(command.project)), command.name, command.options, client);
}

Result<Answer> Execute(const ListCatalogs& command, AdminClient& client) {
  const json::value reply =
      TARN_TRY(client.Call("GET", Catalogs(client.Project(command.project)).path));
  const JsonArray catalogs = TARN_TRY(Field<JsonArray>(reply, "catalogs"));
  const std::vector<Row> rows = TARN_TRY(ReadEach(catalogs, CatalogRow));
  return Answer{FormatTable({"NAME", "PREFIX", "WAREHOUSE", "CASE", "ALLOWED LOCATIONS"}, rows),
                reply};
}

Result<Answer> Execute(const UpdateCatalog& command, AdminClient& client) {
  const json::object storage = TARN_TRY(ReadStorage(command.storage));
  const std::string path = fmt::format("{}/{}", Catalogs(client.Project(command.project)).path,
                                       http::Escape(command.name));
  const json::value catalog =
      TARN_TRY(client.Call("PATCH", path, json::object{{"storage", storage}}));
  return Answer{fmt::format("Changed the storage settings of catalog {}\n", command.name), catalog};
}

Result<Answer> Execute(const DeleteCatalog& command, AdminClient& client) {
  return DeleteFrom(Catalogs(client.Project(command.project)), command.name, client);
}

}  // namespace tarn::cli
