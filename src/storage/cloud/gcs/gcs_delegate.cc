#include <algorithm>
#include <utility>
#include <vector>

#include <google/cloud/internal/oauth2_service_account_credentials.h>
#include <google/cloud/internal/rest_client.h>
#include <google/cloud/internal/rest_options.h>
#include <google/cloud/internal/unified_rest_credentials.h>
#include <nlohmann/json.hpp>

#include "storage/cloud/gcs/gcs_client.h"

// The SDK has no public call for a downscoped token, so this uses the parts beneath its clients.

namespace tarn::storage {
namespace {

namespace rest = google::cloud::rest_internal;

constexpr std::string_view kAccessTokenType = "urn:ietf:params:oauth:token-type:access_token";

google::cloud::Options ExchangeOptions(const ClientOptions& options) {
  google::cloud::Options config;
  config.set<rest::TransferStallTimeoutOption>(options.timeout)
      .set<rest::DownloadStallTimeoutOption>(options.timeout);
  if (!options.authorities.empty()) {
    config.set<google::cloud::CARootsFilePathOption>(options.authorities);
  }
  return config;
}

// A new one each time, since what it is exchanged for ends when it does. The exchange takes an
// OAuth token, and not one that a key signs for itself.
Result<google::cloud::AccessToken> OwnToken(const ClientOptions& options) {
  google::cloud::Options config = ExchangeOptions(options);
  config.set<google::cloud::oauth2_internal::DisableSelfSignedJWTOption>({});
  const auto key = FindProperty(options.settings, "gcs.credentials-json");
  const auto credentials =
      key ? google::cloud::MakeServiceAccountCredentials(std::string(*key), config)
          : google::cloud::MakeGoogleDefaultCredentials(config);
  auto token = rest::MapCredentials(*credentials)->GetToken(std::chrono::system_clock::now());
  if (token) return *std::move(token);
  return Fail(ErrorCode::kIo, "the catalog has no token of its own: {}", token.status().message());
}

std::string TextIn(const nlohmann::json& reply, const char* field) {
  const auto found = reply.find(field);
  return found != reply.end() && found->is_string() ? found->get<std::string>() : "";
}

Result<nlohmann::json> Exchange(const ClientOptions& options, const std::string& url,
                                const std::string& token, const std::string& boundary) {
  rest::RestContext context;
  const std::vector<std::pair<std::string, std::string>> form = {
      {"grant_type", "urn:ietf:params:oauth:grant-type:token-exchange"},
      {"subject_token_type", std::string(kAccessTokenType)},
      {"requested_token_type", std::string(kAccessTokenType)},
      {"subject_token", token},
      {"options", boundary}};
  const auto client = rest::MakeDefaultRestClient("", ExchangeOptions(options));
  auto response = client->Post(context, rest::RestRequest(url), form);
  if (!response) return Fail(ErrorCode::kIo, "no answer from STS: {}", response.status().message());
  const int status = (*response)->StatusCode();
  const auto body = rest::ReadAll(std::move(**response).ExtractPayload());
  if (!body) return Fail(ErrorCode::kIo, "no answer from STS: {}", body.status().message());
  auto reply = nlohmann::json::parse(*body, nullptr, /*allow_exceptions=*/false);
  if (status == 200 && !TextIn(reply, "access_token").empty()) return reply;
  // The catalog's own token is not among the settings, whose secrets the server hides.
  const std::string cause = TextIn(reply, "error_description");
  return Fail(CodeOfStatus(status), "STS answered {} {}: {}", status, TextIn(reply, "error"),
              cause.contains(token) ? "" : cause);
}

}  // namespace

Result<Credential> GcsClient::Mint(const Grant& grant) {
  const auto url = FindProperty(options_.settings, "gcs.sts.endpoint");
  if (FindProperty(options_.settings, "gcs.no-auth") == "true") {
    return Fail(ErrorCode::kUnsupported, "the catalog has gcs.no-auth=true");
  }
  if (!url && options_.settings.contains("gcs.service.host")) {
    return Fail(ErrorCode::kUnsupported,
                "the catalog has gcs.service.host but no gcs.sts.endpoint");
  }
  using std::chrono::milliseconds;
  const auto now = std::chrono::floor<milliseconds>(std::chrono::system_clock::now());
  const google::cloud::AccessToken own = TARN_TRY(OwnToken(options_));
  const nlohmann::json reply =
      TARN_TRY(Exchange(options_, std::string(url.value_or("https://sts.googleapis.com/v1/token")),
                        own.token, grant.rules));
  Credential credential{.token = TextIn(reply, "access_token"),
                        .expires = std::chrono::floor<milliseconds>(own.expiration)};
  // Only a service account's comes with a lifetime.
  if (const auto left = reply.find("expires_in");
      left != reply.end() && left->is_number_integer()) {
    credential.expires = std::min(credential.expires, now + std::chrono::seconds(left->get<int>()));
  }
  return credential;
}

}  // namespace tarn::storage
