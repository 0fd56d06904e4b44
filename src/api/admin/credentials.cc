#include "api/admin/admin_route.h"
#include "api/admin/routes.h"
#include "api/door/json.h"

namespace tarn::api::admin {
namespace {

using access::Identity;

Reply IssueToken(Identity& identity, const Exchange& exchange) {
  const JsonBody body = TARN_TRY(JsonBody::Of(exchange));
  const std::string subject = TARN_TRY(body.fields().Or("subject", exchange.caller.email));
  const auto seconds = TARN_TRY(body.fields().Optional<std::int32_t>("lifetime-seconds"));
  const access::AccessToken token = TARN_TRY(
      identity.IssueToken(exchange.caller, subject, std::optional<std::chrono::seconds>(seconds)));
  return JsonReply({{"token", token.text}});
}

Reply IssueLink(Identity& identity, const Exchange& exchange) {
  const JsonBody body = TARN_TRY(JsonBody::Of(exchange));
  const std::string subject = TARN_TRY(body.fields().Or("subject", exchange.caller.email));
  const std::string code = TARN_TRY(identity.IssueLink(exchange.caller, subject));
  return JsonReply({{"code", code}, {"lifetime-seconds", access::kLinkLifetime.count()}});
}

Reply RotateSigningKey(Identity& identity, const Exchange& exchange) {
  const JsonBody body = TARN_TRY(JsonBody::Of(exchange));
  const bool revoke = TARN_TRY(body.fields().Or("revoke", false));
  const std::string id = TARN_TRY(identity.RotateSigningKey(exchange.caller, revoke));
  return JsonReply({{"id", id}});
}

Reply CreateSecret(Identity& identity, const Exchange& exchange) {
  const access::NewKey made = TARN_TRY(identity.accounts().CreateSecret(
      exchange.caller,
      {.project = exchange.params["project"], .account = exchange.params["email"]}));
  return JsonReply(
      {{"client-id", made.key.email}, {"client-secret", made.secret}, {"key-id", made.key.id}});
}

}  // namespace

Routes CredentialRoutes(Identity& identity) {
  return {
      AdminRoute("POST", "/tokens", IssueToken, identity),
      AdminRoute("POST", "/links", IssueLink, identity),
      AdminRoute("POST", "/signing-keys:rotate", RotateSigningKey, identity),
      AdminRoute("POST", "/projects/{project}/accounts/{email}/secrets", CreateSecret, identity,
                 access::kKeysCreate),
  };
}

}  // namespace tarn::api::admin
