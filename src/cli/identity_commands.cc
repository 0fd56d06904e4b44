#include "cli/identity_commands.h"

#include "access/principal.h"
#include "base/text.h"
#include "http/escape.h"

namespace tarn::cli {
namespace {

namespace json = boost::json;

Result<std::string> ProjectOfAccount(std::string_view email) {
  std::string_view rest = email.substr(email.rfind('@') + 1);
  if (!email.contains('@') || !rest.ends_with(access::kServiceAccountSuffix)) {
    return Invalid("'{}' is not a service account, such as NAME@PROJECT{}", Printable(email),
                   access::kServiceAccountSuffix);
  }
  rest.remove_suffix(access::kServiceAccountSuffix.size());
  return std::string(rest);
}

}  // namespace

Result<std::string> Execute(const IssueToken& command, AdminClient& client) {
  json::object body;
  if (command.subject) body["subject"] = *command.subject;
  if (command.lifetime) body["lifetime-seconds"] = command.lifetime->count();
  const json::value reply = TARN_TRY(client.Call("POST", "/admin/v1/tokens", body));
  const std::string token = TARN_TRY(Field<std::string>(reply, "token"));
  return token + "\n";
}

Result<std::string> Execute(const RotateKey& command, AdminClient& client) {
  const json::object body{{"revoke", command.revoke}};
  const json::value reply = TARN_TRY(client.Call("POST", "/admin/v1/signing-keys:rotate", body));
  const std::string id = TARN_TRY(Field<std::string>(reply, "id"));
  return fmt::format("Tokens are now signed with key {}. Earlier ones {}.\n", id,
                     command.revoke ? "are refused" : "stay good until they expire");
}

Result<std::string> Execute(const CreateAccount& command, AdminClient& client) {
  const std::string path =
      fmt::format("/v1/projects/{}/serviceAccounts", http::Escape(client.Project(command.project)));
  const json::object body{{"accountId", command.name}};
  const json::value reply = TARN_TRY(client.Call("POST", path, body));
  const std::string email = TARN_TRY(Field<std::string>(reply, "email"));
  return email + "\n";
}

Result<std::string> Execute(const CreateSecret& command, AdminClient& client) {
  const std::string project = TARN_TRY(ProjectOfAccount(command.email));
  const std::string path = fmt::format("/admin/v1/projects/{}/accounts/{}/secrets",
                                       http::Escape(project), http::Escape(command.email));
  const json::value reply = TARN_TRY(client.Call("POST", path, json::object()));
  const std::string id = TARN_TRY(Field<std::string>(reply, "client-id"));
  const std::string secret = TARN_TRY(Field<std::string>(reply, "client-secret"));
  return fmt::format("{}:{}\n", id, secret);
}

}  // namespace tarn::cli
