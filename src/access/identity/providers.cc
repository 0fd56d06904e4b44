#include "access/identity/providers.h"

#include <algorithm>
#include <utility>

namespace tarn::access {
namespace {

bool DisownsEmail(const Jwt& token) {
  const boost::json::value* verified = token.Find("email_verified");
  // Some providers send it as text.
  return verified != nullptr && *verified != true && *verified != "true";
}

Result<Subject> ReadProviderClaims(const OidcProvider& provider, const Jwt& token) {
  std::optional<std::string> name = PrincipalName(token.Text(provider.principal_claim));
  if (!name) {
    return Fail(ErrorCode::kUnauthenticated, "The token has no usable `{}` claim",
                provider.principal_claim);
  }
  if (provider.principal_claim == "email" && DisownsEmail(token)) {
    return Fail(ErrorCode::kUnauthenticated, "The provider has not verified the address {}", *name);
  }
  Principal principal{.email = *std::move(name)};
  if (principal.is_administrator() || principal.is_service_account()) {
    return Fail(ErrorCode::kUnauthenticated, "No identity provider can vouch for {}",
                principal.email);
  }
  for (const std::string_view text : token.Texts(provider.groups_claim)) {
    if (auto group = PrincipalName(text)) principal.groups.push_back(*std::move(group));
  }
  return Subject{.principal = std::move(principal)};
}

}  // namespace

Providers::Providers(const Clock& clock, const IdentityOptions& options) : clock_(clock) {
  for (const OidcProvider& provider : options.providers) {
    trusted_.emplace_back(clock, options.fetch, provider);
  }
}

std::optional<Result<Subject>> Providers::Verify(const Jwt& token, Patience patience) {
  Trusted* provider = TARN_TRY(Screen(token));
  std::optional<Result<JwtKey>> found = provider->keys.Find(token, patience);
  if (!found) return std::nullopt;
  const JwtKey key = TARN_TRY(*std::move(found));
  TARN_TRY(token.VerifyWith(key));
  return ReadProviderClaims(provider->settings, token);
}

Result<Providers::Trusted*> Providers::Screen(const Jwt& token) {
  const std::vector<std::string_view> audiences = token.Texts("aud");
  const auto found = std::ranges::find_if(trusted_, [&](const Trusted& provider) {
    return provider.settings.issuer == token.Text("iss") &&
           std::ranges::contains(audiences, provider.settings.audience);
  });
  if (found == trusted_.end()) {
    return Fail(ErrorCode::kUnauthenticated,
                "The token's issuer and audience are not those of a trusted identity provider");
  }
  TARN_TRY(token.CheckTimes(clock_.Now()));
  return &*found;
}

}  // namespace tarn::access
