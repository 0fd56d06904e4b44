#include "api/oauth/routes.h"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "api/door/json.h"
#include "api/oauth/failure_limiter.h"
#include "api/oauth/token_request.h"

namespace tarn::api::oauth {
namespace {

using access::AccessToken;
using access::Identity;

constexpr std::string_view kAccessTokenType = "urn:ietf:params:oauth:token-type:access_token";

Result<AccessToken> JwtBearer(Identity& identity, const http::Request& request,
                              const TokenRequest& form) {
  // Google's libraries name Google's endpoint, wherever the key file sends them.
  const std::array<std::string, 3> token_urls = {"https://oauth2.googleapis.com/token",
                                                 "https://www.googleapis.com/oauth2/v4/token",
                                                 request.Origin() + request.path};
  const std::string assertion = TARN_TRY(form.Required("assertion"));
  return identity.GrantForAssertion(assertion, token_urls);
}

Result<AccessToken> ClientCredentials(Identity& identity, const http::Request& /*request*/,
                                      const TokenRequest& form) {
  const auto client = TARN_TRY(form.Client());
  if (!client) return Invalid("The request has no client_id and client_secret");
  return identity.GrantForClient(*client);
}

// Iceberg's Java client renews its token this way, and adds its credential once the token has
// lapsed. An actor token is ignored: it gives no right to speak for the subject.
Result<AccessToken> TokenExchange(Identity& identity, const http::Request& /*request*/,
                                  const TokenRequest& form) {
  const std::string token = TARN_TRY(form.Required("subject_token"));
  const auto client = TARN_TRY(form.Client());
  return identity.GrantForToken(token, client);
}

Result<AccessToken> SignInLink(Identity& identity, const http::Request& /*request*/,
                               const TokenRequest& form) {
  return identity.GrantForLink(TARN_TRY(form.Required("code")));
}

struct Grant {
  std::string_view type;
  std::string_view denial;  // OAuth's code for a credential that is refused.
  Result<AccessToken> (*run)(Identity&, const http::Request&, const TokenRequest&);
};

constexpr std::array kGrants = {
    Grant{"urn:ietf:params:oauth:grant-type:jwt-bearer", "invalid_grant", JwtBearer},
    Grant{"client_credentials", "invalid_client", ClientCredentials},
    Grant{"urn:ietf:params:oauth:grant-type:token-exchange", "invalid_grant", TokenExchange},
    Grant{"urn:tarn:grant-type:link", "invalid_grant", SignInLink},
};

http::Response OAuthError(int status, std::string_view code, std::string_view description) {
  return JsonReply({{"error", code}, {"error_description", description}}, status);
}

http::Response TokenReply(const AccessToken& token) {
  http::Response response = JsonReply({{"access_token", token.text},
                                       {"token_type", "Bearer"},
                                       {"expires_in", token.expires_in.count()},
                                       {"issued_token_type", kAccessTokenType}});
  response.headers.push_back({"Cache-Control", "no-store"});
  return response;
}

class Endpoint {
 public:
  explicit Endpoint(Identity& identity) : identity_(identity), limiter_(identity.clock()) {}

  Reply Serve(const http::Request& request) {
    Reply reply = Answer(request);
    if (reply || !IsRefusal(reply.error().code)) return reply;
    return OAuthError(400, "invalid_request", reply.error().message);
  }

 private:
  Reply Answer(const http::Request& request) {
    const TokenRequest form = TARN_TRY(TokenRequest::Of(request));
    const std::string type = TARN_TRY(form.Required("grant_type"));
    const auto* grant = std::ranges::find(kGrants, type, &Grant::type);
    if (grant == kGrants.end()) {
      return OAuthError(400, "unsupported_grant_type",
                        "The grants are client_credentials, jwt-bearer, token-exchange and link");
    }
    const Result<AccessToken> token = grant->run(identity_, request, form);
    if (!FailedWith(token, ErrorCode::kUnauthenticated)) return token.transform(TokenReply);
    return Deny(request.peer, grant->denial, token.error().message);
  }

  http::Response Deny(const std::string& peer, std::string_view code, std::string_view reason) {
    if (const auto wait = limiter_.Record(peer)) {
      http::Response response =
          OAuthError(429, "slow_down", "Too many refused credentials from this address");
      response.headers.push_back({"Retry-After", fmt::to_string(wait->count())});
      return response;
    }
    http::Response response = OAuthError(401, code, reason);
    response.headers.push_back({"WWW-Authenticate", "Bearer"});
    return response;
  }

  Identity& identity_;
  FailureLimiter limiter_;
};

}  // namespace

Routes MakeRoutes(Identity& identity) {
  const auto endpoint = std::make_shared<Endpoint>(identity);
  const auto at = [&](std::string path) -> Route {
    return {.method = "POST",
            .pattern = std::move(path),
            .needs = Audience::kPublic,
            .serve = [endpoint](const Exchange& call) { return endpoint->Serve(call.request); }};
  };
  return {at("/token"), at("/oauth2/v4/token"), at("/iceberg/v1/oauth/tokens"),
          at("/iceberg/v1/restcatalog/v1/oauth/tokens")};
}

}  // namespace tarn::api::oauth
