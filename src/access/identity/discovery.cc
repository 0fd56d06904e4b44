#include "access/identity/discovery.h"

#include <string_view>
#include <utility>

#include <boost/url/parse.hpp>

#include "base/json/parse.h"

namespace tarn::access {
namespace {

bool NamesLoopback(const boost::urls::url_view& url) {
  using enum boost::urls::host_type;
  return url.encoded_host() == "localhost" ||
         (url.host_type() == ipv4 && url.host_ipv4_address().is_loopback()) ||
         (url.host_type() == ipv6 && url.host_ipv6_address().is_loopback());
}

// Whoever can alter what comes from such a URL can sign in as anyone.
Status RequireSafeUrl(std::string_view text) {
  const auto url = boost::urls::parse_uri(text);
  if (url && !url->encoded_host().empty() && !url->has_userinfo() &&
      (url->scheme() == "https" || (url->scheme() == "http" && NamesLoopback(*url)))) {
    return {};
  }
  return Invalid("An identity provider's URL must be https, or http on loopback: {}", text);
}

Result<boost::json::value> FetchJson(const Fetch& fetch, const std::string& url) {
  const std::string body = TARN_TRY(fetch(url));
  return ParseJson(body);
}

Result<boost::json::object> FetchDescription(const Fetch& fetch, const std::string& issuer) {
  const std::string url =
      issuer + (issuer.ends_with('/') ? "" : "/") + ".well-known/openid-configuration";
  const boost::json::value document = TARN_TRY(FetchJson(fetch, url));
  const JsonObject fields = TARN_TRY(FromJson<JsonObject>(document, url));
  const std::string stated = TARN_TRY(fields.Required<std::string>("issuer"));
  if (stated != issuer) return Invalid("It calls itself {}", stated);
  return fields.raw();
}

Result<std::string> SafeUrlIn(const boost::json::object& description, std::string_view key) {
  std::string url = TARN_TRY(JsonObject(description).Required<std::string>(key));
  TARN_TRY(RequireSafeUrl(url));
  return url;
}

}  // namespace

Status CheckProvider(const OidcProvider& provider) {
  TARN_TRY(RequireSafeUrl(provider.issuer));
  if (provider.audience.empty() || provider.principal_claim.empty()) {
    return Invalid("Identity provider {} needs an audience and a principal claim", provider.issuer);
  }
  return {};
}

Result<std::vector<PublishedKey>> DiscoverKeys(const Fetch& fetch, const std::string& issuer) {
  const std::string url =
      TARN_TRY(SafeUrlIn(TARN_TRY(FetchDescription(fetch, issuer)), "jwks_uri"));
  const boost::json::value document = TARN_TRY(FetchJson(fetch, url));
  const JsonObject fields = TARN_TRY(FromJson<JsonObject>(document, url));
  const JsonArray items = TARN_TRY(fields.Required<JsonArray>("keys"));
  if (items.size() > kMaxProviderKeys) return Invalid("It has over {} keys", kMaxProviderKeys);

  std::vector<PublishedKey> keys;
  for (const boost::json::value& item : items) {
    const JsonObject jwk = TARN_TRY(FromJson<JsonObject>(item, "keys"));
    std::string id = TARN_TRY(jwk.Or<std::string>("kid"));
    if (std::optional<JwtKey> key = ReadJwk(jwk)) keys.emplace_back(std::move(id), *std::move(key));
  }
  if (keys.empty()) return Invalid("{} has no RSA or EC signing key", url);
  return keys;
}

Result<SignInEndpoints> DiscoverSignIn(const Fetch& fetch, const std::string& issuer) {
  const boost::json::object description = TARN_TRY(FetchDescription(fetch, issuer));
  SignInEndpoints endpoints;
  endpoints.authorization = TARN_TRY(SafeUrlIn(description, "authorization_endpoint"));
  endpoints.token = TARN_TRY(SafeUrlIn(description, "token_endpoint"));
  return endpoints;
}

}  // namespace tarn::access
