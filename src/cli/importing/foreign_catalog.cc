#include "cli/importing/foreign_catalog.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <thread>

#include "base/json/parse.h"
#include "base/text.h"
#include "cli/client/admin_client.h"
#include "cli/settings/values.h"
#include "http/escape.h"

namespace tarn::cli {
namespace {

constexpr int kSourceAttempts = 5;
constexpr std::chrono::milliseconds kFirstPause{200};
constexpr std::chrono::seconds kLongestPause{60};
constexpr std::chrono::seconds kSourceTimeout{60};
constexpr std::size_t kMaxSourceReplyBytes = 512 * kMiB;

// Empty if there is none.
Result<std::string> ReadSecret(const std::optional<std::string>& file, const char* variable) {
  const char* value = std::getenv(variable);
  std::string text = value != nullptr ? value : "";
  if (file) text = TARN_TRY(ReadValueFile(*file, {}));
  const std::string_view secret = Trimmed(text);
  if (!IsPrintable(secret)) {
    return Invalid("{} must hold one line of text", file.value_or(variable));
  }
  return std::string(secret);
}

Result<http::HeaderField> ParseHeader(std::string_view typed) {
  const std::size_t colon = typed.find(':');
  if (colon == 0 || colon == std::string_view::npos || !IsPrintable(typed)) {
    return Invalid("--header expects NAME:VALUE");
  }
  return http::HeaderField{.name = std::string(typed.substr(0, colon)),
                           .value = std::string(Trimmed(typed.substr(colon + 1)))};
}

Result<http::Response> FetchPatiently(const std::string& url, const http::FetchOptions& options) {
  std::chrono::milliseconds pause = kFirstPause;
  for (int attempt = 1;; ++attempt, pause *= 2) {
    Result<http::Response> response = http::FetchReply(url, options);
    const bool passing =
        response ? std::ranges::contains(std::array{408, 429, 502, 503, 504}, response->status)
                 : FailedWith(response, ErrorCode::kIo);
    if (!passing || attempt == kSourceAttempts) return response;
    const std::string_view asked = response ? response->Header("Retry-After").value_or("") : "";
    const std::chrono::seconds wanted(ParseInteger<int>(asked).value_or(0));
    std::this_thread::sleep_for(
        std::max<std::chrono::milliseconds>(pause, std::min(wanted, kLongestPause)));
  }
}

// Iceberg's shape, or else OAuth's.
std::string CauseIn(const Result<boost::json::value>& reply) {
  if (!reply) return "";
  return Field<JsonObject>(*reply, "error")
      .and_then([](JsonObject error) { return error.Required<std::string>("message"); })
      .or_else([&](const Error&) { return Field<std::string>(*reply, "error_description"); })
      .or_else([&](const Error&) { return Field<std::string>(*reply, "error"); })
      .transform([](const std::string& cause) { return ": " + cause; })
      .value_or("");
}

ErrorCode CodeOfStatus(int status) {
  if (status == 401) return ErrorCode::kUnauthenticated;
  const bool no_route = std::ranges::contains(std::array{400, 404, 405, 406, 501}, status);
  return no_route ? ErrorCode::kUnsupported : ErrorCode::kInvalidArgument;
}

}  // namespace

Result<ForeignCatalog> ForeignCatalog::Open(std::string_view url,
                                            const RestSourceOptions& options) {
  if (url.find_first_of("?#") != std::string_view::npos) {
    return Invalid("A catalog's URL has no query; see --source-warehouse");
  }
  ForeignCatalog catalog;
  catalog.url_ = fmt::format("{}/v1", url.substr(0, url.find_last_not_of('/') + 1));
  catalog.token_url_ = options.token_url.value_or(catalog.url_ + "/oauth/tokens");
  for (const std::string& typed : options.headers) {
    http::HeaderField header = TARN_TRY(ParseHeader(typed));
    catalog.headers_.push_back(std::move(header));
  }
  catalog.token_ = TARN_TRY(ReadSecret(options.token_file, "TARN_IMPORT_TOKEN"));
  const std::string credential =
      TARN_TRY(ReadSecret(options.credential_file, "TARN_IMPORT_CREDENTIAL"));
  catalog.secrets_ = {catalog.token_};
  if (credential.empty()) return catalog;
  if (!catalog.token_.empty()) return Invalid("Give the source a token or a credential, not both");

  // As in Iceberg's clients, a credential without a colon is only a secret.
  const std::size_t colon = credential.find(':');
  const std::string secret = credential.substr(colon + 1);
  catalog.secrets_ = {secret, http::Escape(secret)};
  catalog.credential_form_ = fmt::format("grant_type=client_credentials&scope={}&client_secret={}",
                                         http::Escape(options.scope), http::Escape(secret));
  if (colon != std::string::npos) {
    catalog.credential_form_ += "&client_id=" + http::Escape(credential.substr(0, colon));
  }
  TARN_TRY(catalog.SignIn());
  return catalog;
}

Result<boost::json::value> ForeignCatalog::Get(std::string_view target) {
  const auto get = [&] {
    http::FetchOptions options{.headers = headers_, .max_bytes = kMaxSourceReplyBytes};
    if (!token_.empty()) options.headers.emplace_back("Authorization", "Bearer " + token_);
    return Call(url_ + std::string(target), std::move(options));
  };
  Result<boost::json::value> reply = get();
  if (credential_form_.empty() || !FailedWith(reply, ErrorCode::kUnauthenticated)) return reply;
  TARN_TRY(SignIn());  // A long import outlives its token.
  return get();
}

Status ForeignCatalog::SignIn() {
  const Result<std::string> token =
      Call(token_url_, {.headers = headers_, .form = credential_form_})
          .and_then([](const auto& reply) { return Field<std::string>(reply, "access_token"); });
  if (!token || !IsPrintable(*token)) {
    return Fail(ErrorCode::kUnauthenticated, "Cannot sign in to the source. {}",
                token ? "Its token is not text" : token.error().message);
  }
  secrets_.push_back(token_ = *token);
  return {};
}

Result<boost::json::value> ForeignCatalog::Call(const std::string& url,
                                                http::FetchOptions options) const {
  options.timeout = kSourceTimeout;
  const http::Response response = TARN_TRY(FetchPatiently(url, options));
  Result<boost::json::value> reply = ParseJson(response.Text());
  // 419 is the protocol's word for an expired token.
  const int status = response.status == 419 ? 401 : response.status;
  if (status != 200) {
    return Fail(CodeOfStatus(status), "{} answered {}{}", url, response.status,
                Printable(WithoutSecrets(CauseIn(reply))));
  }
  if (!reply || !reply->is_object()) return Invalid("{} did not answer with a JSON object", url);
  return reply;
}

std::string ForeignCatalog::WithoutSecrets(std::string text) const {
  constexpr std::string_view kMask = "[secret]";
  for (const std::string& secret : secrets_) {
    if (secret.empty()) continue;
    for (std::size_t at = 0; (at = text.find(secret, at)) != std::string::npos;
         at += kMask.size()) {
      text.replace(at, secret.size(), kMask);
    }
  }
  return text;
}

}  // namespace tarn::cli
