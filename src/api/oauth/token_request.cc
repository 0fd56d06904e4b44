#include "api/oauth/token_request.h"

#include <utility>

#include "base/crypto.h"
#include "base/text.h"
#include "http/escape.h"

namespace tarn::api::oauth {
namespace {

// RFC 6749 escapes both parts. Iceberg's clients do not, which for ours comes to the same.
Result<access::ClientCredentials> DecodeBasic(std::string_view encoded) {
  const std::string pair = Unbase64(encoded).value_or("");
  if (const std::size_t colon = pair.find(':'); colon != std::string::npos) {
    std::optional<std::string> id = http::Unescape(pair.substr(0, colon));
    std::optional<std::string> secret = http::Unescape(pair.substr(colon + 1));
    if (id && secret) return access::ClientCredentials{*std::move(id), *std::move(secret)};
  }
  return Invalid("Basic authentication must hold CLIENT_ID:CLIENT_SECRET in base64");
}

}  // namespace

Result<TokenRequest> TokenRequest::Of(const http::Request& request) {
  if (request.body.size() > kMaxFormBytes) {
    return Invalid("The form is longer than {} bytes", kMaxFormBytes);
  }
  TokenRequest result;
  result.form_.query = request.body;
  constexpr std::string_view kScheme = "Basic ";
  const std::string_view header = request.Header("Authorization").value_or("");
  if (EqualsIgnoringAsciiCase(header.substr(0, kScheme.size()), kScheme)) {
    result.basic_ = header.substr(kScheme.size());
  }
  return result;
}

std::optional<std::string> TokenRequest::Find(std::string_view name) const {
  std::optional<std::string> value = form_.Query(name);
  if (value && value->empty()) return std::nullopt;
  return value;
}

Result<std::string> TokenRequest::Required(std::string_view name) const {
  if (std::optional<std::string> value = Find(name)) return *std::move(value);
  return Invalid("The form-encoded body has no {}", name);
}

Result<std::optional<access::ClientCredentials>> TokenRequest::Client() const {
  std::optional<std::string> secret = Find("client_secret");
  if (!secret) {
    if (basic_) return DecodeBasic(*basic_);
    return std::nullopt;
  }
  std::string id = TARN_TRY(Required("client_id"));
  return access::ClientCredentials{std::move(id), *std::move(secret)};
}

}  // namespace tarn::api::oauth
