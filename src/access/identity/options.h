#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "base/result.h"

namespace tarn::access {

constexpr std::chrono::seconds kDefaultTokenLifetime = std::chrono::hours(1);
constexpr std::chrono::seconds kMaxTokenLifetime = std::chrono::hours(12);
constexpr std::chrono::seconds kLinkLifetime = std::chrono::minutes(5);

// An OpenID Connect provider whose tokens the server accepts.
struct OidcProvider {
  std::string issuer;  // Exactly as its tokens spell it. HTTPS, unless on loopback.
  std::string audience;
  std::string principal_claim = "email";
  std::string groups_claim = "groups";

  // Whether the console offers it, as the client whose id is `audience`.
  bool console = false;
  std::string scope = "openid email";
  std::string client_secret;  // Empty for a public client.

  bool operator==(const OidcProvider&) const = default;
};

// GETs a URL and returns the body of a 200 reply. It must give up within seconds, and bound the
// body. Thread-safe.
using Fetch = std::function<Result<std::string>(const std::string& url)>;

struct IdentityOptions {
  std::chrono::seconds token_lifetime = kDefaultTokenLifetime;
  std::vector<OidcProvider> providers;
  Fetch fetch;
};

}  // namespace tarn::access
