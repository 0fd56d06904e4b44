#include "cli/commands/account_commands.h"

#include "access/member.h"
#include "access/principal.h"
#include "base/text.h"
#include "cli/client/admin_paths.h"
#include "cli/client/table.h"
#include "http/escape.h"

namespace tarn::cli {
namespace {

namespace json = boost::json;

Result<std::string> ProjectOfEmail(std::string_view email) {
  if (const auto project = access::ProjectOfAccount(email)) return std::string(*project);
  return Invalid("'{}' is not a service account, such as NAME@PROJECT{}", Printable(email),
                 access::kServiceAccountSuffix);
}

Result<std::string> AccountPath(const std::string& email, const AdminClient& client) {
  const std::string project = TARN_TRY(ProjectOfEmail(email));
  return ProjectPath(project, client) + "/serviceAccounts/" + http::Escape(email);
}

Result<Row> KeyRow(const json::value& key) {
  const std::string name = CellAt(key, "/name");
  return Row{name.substr(name.rfind('/') + 1),
             CellAt(key, "/keyAlgorithm").contains("RSA") ? "key file" : "client secret",
             CellAt(key, "/validAfterTime"), CellAt(key, "/disabled")};
}

}  // namespace

Result<Answer> Execute(const CreateAccount& command, AdminClient& client) {
  const json::value reply =
      TARN_TRY(client.Call("POST", ProjectPath(command.project, client) + "/serviceAccounts",
                           json::object{{"accountId", command.name}}));
  const std::string email = TARN_TRY(Field<std::string>(reply, "email"));
  return Answer{email + "\n", reply};
}

Result<Answer> Execute(const ListAccounts& command, AdminClient& client) {
  const json::array accounts = TARN_TRY(client.List(
      ProjectPath(command.project, client) + "/serviceAccounts", "accounts", kGooglePaging));
  return Tabulate(json::object{{"accounts", accounts}}, "accounts",
                  {{"EMAIL", "/email"}, {"DISABLED", "/disabled"}, {"NAME", "/displayName"}});
}

Result<Answer> Execute(const CreateSecret& command, AdminClient& client) {
  const std::string project = TARN_TRY(ProjectOfEmail(command.email));
  const std::string path = fmt::format("/admin/v1/projects/{}/accounts/{}/secrets",
                                       http::Escape(project), http::Escape(command.email));
  const json::value reply = TARN_TRY(client.Call("POST", path, json::object()));
  const std::string id = TARN_TRY(Field<std::string>(reply, "client-id"));
  const std::string secret = TARN_TRY(Field<std::string>(reply, "client-secret"));
  return Answer{fmt::format("{}:{}\n", id, secret), reply};
}

Result<Answer> Execute(const ListKeys& command, AdminClient& client) {
  const std::string path = TARN_TRY(AccountPath(command.email, client));
  const json::value reply = TARN_TRY(client.Call("GET", path + "/keys"));
  const auto rows = TARN_TRY(ReadEach(TARN_TRY(Field<JsonArray>(reply, "keys")), KeyRow));
  return Answer{FormatTable({"ID", "KIND", "CREATED", "DISABLED"}, rows), reply};
}

Result<Answer> Execute(const ChangeAccount& command, AdminClient& client) {
  std::string path = TARN_TRY(AccountPath(command.email, client));
  if (command.key) path += "/keys/" + http::Escape(*command.key);
  TARN_TRY(command.verb == "delete"
               ? client.Call("DELETE", path)
               : client.Call("POST", path + ":" + command.verb, json::object()));
  return Answer{fmt::format("{}{} is {}d\n", command.key ? "Key " + *command.key + " of " : "",
                            command.email, command.verb)};
}

}  // namespace tarn::cli
