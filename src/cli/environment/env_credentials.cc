#include "cli/environment/env_credentials.h"

#include <optional>
#include <set>
#include <utility>

#include <boost/json/serialize.hpp>

#include "access/identity/options.h"
#include "access/member.h"
#include "base/crypto.h"
#include "base/json/parse.h"
#include "cli/environment/gcloud_store.h"
#include "env/layout.h"
#include "http/escape.h"

namespace tarn::cli {
namespace {

namespace json = boost::json;

// The server's reply, which unlike the file for clients has the secret's id.
constexpr std::string_view kSecretRecordFile = "client-secret.json";

std::string AccountPath(std::string_view email) {
  return "/v1/projects/-/serviceAccounts/" + http::Escape(email);
}

std::string EscapedProjectOf(std::string_view email) {
  return http::Escape(access::ProjectOfAccount(email).value_or(""));
}

Status CreateAdministratorsAccount(AdminClient& client, std::string_view email) {
  const json::object body{{"accountId", access::kAdministratorAccount},
                          {"serviceAccount", {{"displayName", "The administrator"}}}};
  const Result<json::value> created = client.Call(
      "POST", fmt::format("/v1/projects/{}/serviceAccounts", EscapedProjectOf(email)), body);
  if (created || FailedWith(created, ErrorCode::kCommitConflict)) return {};
  return std::unexpected(created.error());
}

Result<std::set<std::string>> EnabledKeyIds(AdminClient& client, std::string_view email) {
  const json::value reply = TARN_TRY(client.Call("GET", AccountPath(email) + "/keys"));
  const JsonArray keys = TARN_TRY(Field<JsonArray>(reply, "keys"));
  std::set<std::string> ids;
  for (const json::value& key : keys) {
    const std::string name = TARN_TRY(Field<std::string>(key, "name"));
    const bool disabled = TARN_TRY(Field<bool>(key, "disabled"));
    if (!disabled) ids.insert(name.substr(name.rfind('/') + 1));
  }
  return ids;
}

// What the file holds, unless it is missing, damaged or of a key that is not `enabled`.
std::optional<json::value> Reusable(const Result<std::string>& file, std::string_view id_field,
                                    const std::set<std::string>& enabled) {
  if (!file) return std::nullopt;
  Result<json::value> kept = ParseJson(*file);
  if (!kept || !enabled.contains(Field<std::string>(*kept, id_field).value_or(""))) {
    return std::nullopt;
  }
  return *std::move(kept);
}

Result<json::value> NewKeyFile(AdminClient& client, std::string_view email) {
  const json::value reply = TARN_TRY(client.Call("POST", AccountPath(email) + "/keys"));
  const std::string encoded = TARN_TRY(Field<std::string>(reply, "privateKeyData"));
  json::value file = TARN_TRY(ParseJson(Unbase64(encoded).value_or("")));
  TARN_TRY(Field<std::string>(file, "private_key"));
  return file;
}

Status WriteKey(AdminClient& client, std::string_view email, const env::ServerUrl& server,
                const std::set<std::string>& enabled, const EnvFolder& folder) {
  auto key = Reusable(folder.Read(env::kCredentialsFile), "private_key_id", enabled);
  if (!key) key = TARN_TRY(NewKeyFile(client, email));
  key->as_object()["token_uri"] = server.origin + "/token";
  const std::string text = json::serialize(*key) + "\n";
  TARN_TRY(folder.Write(env::kCredentialsFile, text));
  return StoreGcloudKey(folder.path() / env::kGcloudFolder, email, text);
}

Status WriteClientSecret(AdminClient& client, std::string_view email,
                         const std::set<std::string>& enabled, const EnvFolder& folder) {
  auto record = Reusable(folder.Read(kSecretRecordFile), "key-id", enabled);
  if (!record) {
    const std::string path = fmt::format("/admin/v1/projects/{}/accounts/{}/secrets",
                                         EscapedProjectOf(email), http::Escape(email));
    record = TARN_TRY(client.Call("POST", path, json::object()));
    TARN_TRY(folder.Write(kSecretRecordFile, json::serialize(*record) + "\n"));
  }
  const std::string secret = TARN_TRY(Field<std::string>(*record, "client-secret"));
  return folder.Write(env::kClientSecretFile, fmt::format("{}:{}\n", email, secret));
}

}  // namespace

Status PrepareAccount(AdminClient& client, const access::Principal& account) {
  if (account.is_administrators_account()) {
    TARN_TRY(CreateAdministratorsAccount(client, account.email));
  }
  const json::value reply = TARN_TRY(client.Call("GET", AccountPath(account.email)));
  const bool disabled = TARN_TRY(Field<bool>(reply, "disabled"));
  if (disabled) return Invalid("Service account {} is disabled", account.email);
  return {};
}

Status WriteAccountsKeys(AdminClient& client, const std::string& email,
                         const env::ServerUrl& server, const EnvFolder& folder) {
  const std::set<std::string> enabled = TARN_TRY(EnabledKeyIds(client, email));
  TARN_TRY(WriteKey(client, email, server, enabled, folder));
  return WriteClientSecret(client, email, enabled, folder);
}

// Google's libraries take no bare token, but will read one from a file and exchange it. Java's
// insists on an https address for that, which the proxy provides whether or not the server has TLS.
Status WritePersonsToken(AdminClient& client, const std::string& email, const EnvFolder& folder) {
  const json::object request{{"subject", email},
                             {"lifetime-seconds", access::kMaxTokenLifetime.count()}};
  const json::value reply = TARN_TRY(client.Call("POST", "/admin/v1/tokens", request));
  const std::string token = TARN_TRY(Field<std::string>(reply, "token"));
  TARN_TRY(folder.Write(env::kTokenFile, token));
  const json::object credentials{
      {"type", "external_account"},
      {"audience", "tarn"},
      {"subject_token_type", "urn:ietf:params:oauth:token-type:access_token"},
      {"token_url", "https://oauth2.googleapis.com/token"},
      {"credential_source", {{"file", (folder.path() / env::kTokenFile).string()}}}};
  return folder.Write(env::kCredentialsFile, json::serialize(credentials) + "\n");
}

}  // namespace tarn::cli
