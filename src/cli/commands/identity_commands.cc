#include "cli/commands/identity_commands.h"

namespace tarn::cli {

namespace json = boost::json;

Result<Answer> Execute(const IssueToken& command, AdminClient& client) {
  json::object body;
  if (command.subject) body["subject"] = *command.subject;
  if (command.lifetime) body["lifetime-seconds"] = command.lifetime->count();
  const json::value reply = TARN_TRY(client.Call("POST", "/admin/v1/tokens", body));
  const std::string token = TARN_TRY(Field<std::string>(reply, "token"));
  return Answer{token + "\n", reply};
}

Result<Answer> Execute(const RotateKey& command, AdminClient& client) {
  const json::object body{{"revoke", command.revoke}};
  const json::value reply = TARN_TRY(client.Call("POST", "/admin/v1/signing-keys:rotate", body));
  const std::string id = TARN_TRY(Field<std::string>(reply, "id"));
  return Answer{fmt::format("Tokens are now signed with key {}. Earlier ones {}.\n", id,
                            command.revoke ? "are refused" : "stay good until they expire"),
                reply};
}

Result<Answer> Execute(const OpenConsole& command, AdminClient& client) {
  json::object body;
  if (command.subject) body["subject"] = *command.subject;
  const json::value reply = TARN_TRY(client.Call("POST", "/admin/v1/links", body));
  const std::string code = TARN_TRY(Field<std::string>(reply, "code"));
  // A browser sends no fragment, so the code reaches no proxy's log.
  const std::string url = fmt::format("{}/console/#link={}", client.url(), code);
  return Answer{url + "\n", json::object{{"url", url}}};
}

}  // namespace tarn::cli
