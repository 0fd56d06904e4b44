#include "access/identity/single_sign_on.h"

#include <algorithm>
#include <utility>

#include <boost/url/encode.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

#include "base/crypto.h"
#include "base/json/parse.h"
#include "base/log.h"
#include "base/on_exit.h"
#include "base/text.h"

namespace tarn::access {
namespace {

constexpr std::size_t kSignInSecretBytes = 32;
constexpr std::size_t kMaxQuotedBytes = 200;

std::string FormEncoded(std::string_view text) {
  return boost::urls::encode(text, boost::urls::unreserved_chars);
}

std::string ChallengeOf(std::string_view verifier) {
  std::string text = Base64(Sha256(verifier));
  std::erase(text, '=');
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  return text;
}

// The caller is a stranger, so the cause stays in the log.
std::unexpected<Error> OutOfReach(const OidcProvider& provider, const Error& cause) {
  LogWarning("Cannot sign in with {}: {}", provider.issuer, cause.message);
  return Fail(ErrorCode::kOverloaded, "{} cannot be used now; the server's log says why",
              provider.issuer);
}

Result<std::string> IdTokenIn(const boost::json::value& reply) {
  const JsonObject fields = TARN_TRY(FromJson<JsonObject>(reply, "The provider's reply"));
  if (auto token = TARN_TRY(fields.Optional<std::string>("id_token"))) return *std::move(token);
  const std::string cause = TARN_TRY(fields.Or<std::string>("error", "it gave no ID token"));
  return Fail(ErrorCode::kUnauthenticated, "The provider refused the sign-in: {}",
              Printable(cause.substr(0, kMaxQuotedBytes)));
}

}  // namespace

SingleSignOn::SingleSignOn(const std::vector<OidcProvider>& providers, Fetch fetch, PostForm post)
    : fetch_(std::move(fetch)), post_(std::move(post)) {
  std::ranges::copy_if(providers, std::back_inserter(providers_), &OidcProvider::console);
}

std::vector<std::string> SingleSignOn::Issuers() const {
  std::vector<std::string> issuers(providers_.size());
  std::ranges::transform(providers_, issuers.begin(), &OidcProvider::issuer);
  return issuers;
}

Result<SingleSignOn::Departure> SingleSignOn::Begin(std::string_view issuer,
                                                    const std::string& redirect_uri) {
  Departure departure{.state = Hex(RandomBytes(kSignInSecretBytes)),
                      .verifier = Hex(RandomBytes(kSignInSecretBytes))};
  TARN_TRY(WithProvider(issuer, [&](const OidcProvider& provider, const SignInEndpoints& at) {
    departure.url = fmt::format(
        "{}{}response_type=code&client_id={}&scope={}&redirect_uri={}&state={}&code_challenge={}"
        "&code_challenge_method=S256",
        at.authorization, at.authorization.contains('?') ? '&' : '?',
        FormEncoded(provider.audience), FormEncoded(provider.scope), FormEncoded(redirect_uri),
        departure.state, ChallengeOf(departure.verifier));
    return Status();
  }));
  return departure;
}

Result<std::string> SingleSignOn::Finish(std::string_view issuer, const Arrival& arrival) {
  std::string token;
  const auto redeem = [&](const OidcProvider& provider, const SignInEndpoints& at) -> Status {
    const std::string client = FormEncoded(provider.audience);
    std::string form =
        fmt::format("grant_type=authorization_code&code={}&code_verifier={}&redirect_uri={}",
                    FormEncoded(arrival.code), FormEncoded(arrival.verifier),
                    FormEncoded(arrival.redirect_uri));
    std::string authorization;
    if (provider.client_secret.empty()) {
      form += "&client_id=" + client;
    } else {
      authorization = "Basic " + Base64(client + ":" + FormEncoded(provider.client_secret));
    }
    const auto reply = post_(at.token, form, authorization).and_then(ParseJson);
    if (!reply) return OutOfReach(provider, reply.error());
    token = TARN_TRY(IdTokenIn(*reply));
    return {};
  };
  TARN_TRY(WithProvider(issuer, redeem));
  return token;
}

Status SingleSignOn::WithProvider(std::string_view issuer, const Step& step) {
  const auto provider = std::ranges::find(providers_, issuer, &OidcProvider::issuer);
  if (provider == providers_.end()) return Invalid("That issuer is not set up for the console");
  const OnExit leave([this] { --waiting_; });
  if (++waiting_ > kMaxSignInsAtOnce) {
    return Fail(ErrorCode::kOverloaded, "Too many sign-ins are under way; try again");
  }
  const Result<SignInEndpoints> endpoints = DiscoverSignIn(fetch_, provider->issuer);
  return endpoints ? step(*provider, *endpoints) : OutOfReach(*provider, endpoints.error());
}

}  // namespace tarn::access
