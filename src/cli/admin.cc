#include "cli/admin.h"

#include <utility>

#include <boost/json/serialize.hpp>
#include <fmt/ranges.h>

#include "base/json/object.h"
#include "base/json/parse.h"
#include "base/text.h"
#include "cli/table.h"
#include "cli/values.h"
#include "http/client.h"
#include "http/escape.h"

namespace tarn::cli {
namespace {

namespace json = boost::json;

template <class T>
Result<T> Field(const json::value& value, std::string_view key) {
  const JsonObject object = TARN_TRY(FromJson<JsonObject>(value, "the server's reply"));
  return object.Required<T>(key);
}

Result<std::string> ErrorMessage(const http::Response& response) {
  const json::value reply = TARN_TRY(ParseJson(response.Text()));
  const JsonObject error = TARN_TRY(Field<JsonObject>(reply, "error"));
  return error.Required<std::string>("message");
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
  return body;
}

Result<Row> ProjectRow(const json::value& project) {
  return Field<std::string>(project, "id").transform([](std::string id) {
    return Row{std::move(id)};
  });
}

Result<Row> CatalogRow(const json::value& catalog) {
  Row row;
  for (const std::string_view key : {"name", "prefix", "warehouse"}) {
    std::string cell = TARN_TRY(Field<std::string>(catalog, key));
    row.push_back(std::move(cell));
  }
  const bool insensitive = TARN_TRY(Field<bool>(catalog, "case-insensitive"));
  const auto allowed = TARN_TRY(Field<std::vector<std::string>>(catalog, "allowed-locations"));
  row.emplace_back(insensitive ? "insensitive" : "sensitive");
  row.push_back(fmt::to_string(fmt::join(allowed, ", ")));
  return row;
}

class Runner {
 public:
  explicit Runner(const ServerInfo& server) : server_(server) {}

  Result<std::string> operator()(const IssueToken& command) const {
    json::object body;
    if (command.subject) body["subject"] = *command.subject;
    const json::value reply = TARN_TRY(Call("POST", "/tokens", json::serialize(body)));
    const std::string token = TARN_TRY(Field<std::string>(reply, "token"));
    return token + "\n";
  }

  Result<std::string> operator()(const CreateProject& command) const {
    return Create("project", "/projects", {"id", command.id}, command.options);
  }

  Result<std::string> operator()(const ListProjects& command) const {
    const json::value reply = TARN_TRY(Call("GET", "/projects"));
    if (command.json) return json::serialize(reply) + "\n";
    const JsonArray projects = TARN_TRY(Field<JsonArray>(reply, "projects"));
    const std::vector<Row> rows = TARN_TRY(ReadEach(projects, ProjectRow));
    return FormatTable({"ID"}, rows);
  }

  Result<std::string> operator()(const DeleteProject& command) const {
    return Delete("project", "/projects", command.id);
  }

  Result<std::string> operator()(const CreateCatalog& command) const {
    return Create("catalog", Catalogs(command.project), {"name", command.name}, command.options);
  }

  Result<std::string> operator()(const ListCatalogs& command) const {
    const json::value reply = TARN_TRY(Call("GET", Catalogs(command.project)));
    if (command.json) return json::serialize(reply) + "\n";
    const JsonArray catalogs = TARN_TRY(Field<JsonArray>(reply, "catalogs"));
    const std::vector<Row> rows = TARN_TRY(ReadEach(catalogs, CatalogRow));
    return FormatTable({"NAME", "PREFIX", "WAREHOUSE", "CASE", "ALLOWED LOCATIONS"}, rows);
  }

  Result<std::string> operator()(const DeleteCatalog& command) const {
    return Delete("catalog", Catalogs(command.project), command.name);
  }

 private:
  struct Name {
    std::string_view key;
    std::string_view value;
  };

  std::string Catalogs(const std::optional<std::string>& project) const {
    return fmt::format("/projects/{}/catalogs", http::Escape(project.value_or(server_.project)));
  }

  Result<std::string> Create(std::string_view noun, std::string_view collection, Name name,
                             const CatalogOptions& options) const {
    json::object body = TARN_TRY(Describe(options));
    body[name.key] = name.value;
    const json::value catalog = TARN_TRY(Call("POST", collection, json::serialize(body)));
    const std::string prefix = TARN_TRY(Field<std::string>(catalog, "prefix"));
    const std::string warehouse = TARN_TRY(Field<std::string>(catalog, "warehouse"));
    return fmt::format(
        "Created {} {}, with its tables in {}\nClients connect with uri={}/iceberg and "
        "warehouse={}\n",
        noun, name.value, warehouse, server_.url(), prefix);
  }

  Result<std::string> Delete(std::string_view noun, std::string_view collection,
                             std::string_view name) const {
    TARN_TRY(Call("DELETE", fmt::format("{}/{}", collection, http::Escape(name))));
    return fmt::format("Deleted {} {}\n", noun, name);
  }

  // Null for a reply without content.
  Result<json::value> Call(std::string method, std::string_view path, std::string body = {}) const {
    http::Request request{.method = std::move(method),
                          .path = fmt::format("/admin/v1{}", path),
                          .headers = {{"Authorization", "Bearer " + server_.secret}},
                          .body = std::move(body)};
    if (!request.body.empty()) request.headers.emplace_back("Content-Type", "application/json");
    const http::Response response = TARN_TRY(http::Send(server_.address, request));
    if (response.status == 204) return json::value();
    if (response.status == 200) return ParseJson(response.Text());
    const std::string fallback = fmt::format("The server answered with status {}", response.status);
    return Invalid("{}", Printable(ErrorMessage(response).value_or(fallback)));
  }

  const ServerInfo& server_;
};

}  // namespace

Result<std::string> RunAdminCommand(const AdminCommand& command, const ServerInfo& server) {
  return std::visit(Runner(server), command);
}

}  // namespace tarn::cli
