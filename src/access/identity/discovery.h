#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "access/identity/jwt.h"
#include "access/identity/options.h"

namespace tarn::access {

constexpr std::size_t kMaxProviderKeys = 1000;

struct PublishedKey {
  std::string id;
  JwtKey key;
};

// Fails with kInvalidArgument unless the provider is described in full, with a safe issuer.
Status CheckProvider(const OidcProvider& provider);

// Follows OpenID Connect Discovery to an issuer's signing keys, of which there is at least one.
Result<std::vector<PublishedKey>> DiscoverKeys(const Fetch& fetch, const std::string& issuer);

struct SignInEndpoints {
  std::string authorization;
  std::string token;
};

Result<SignInEndpoints> DiscoverSignIn(const Fetch& fetch, const std::string& issuer);

}  // namespace tarn::access
