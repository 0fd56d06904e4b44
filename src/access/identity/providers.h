#pragma once

#include <list>
#include <optional>

#include "access/identity/provider_keys.h"
#include "access/identity/subject.h"

namespace tarn::access {

// The OpenID Connect providers that the server trusts. An issuer may appear with several audiences,
// each with claims of its own. Thread-safe.
class Providers {
 public:
  Providers(const Clock& clock, const IdentityOptions& options);

  // Empty only if a provider's keys must be fetched, and it may not wait.
  std::optional<Result<Subject>> Verify(const Jwt& token, Patience patience);

 private:
  struct Trusted {
    Trusted(const Clock& clock, const Fetch& fetch, const OidcProvider& provider)
        : settings(provider), keys(clock, fetch, provider.issuer) {}

    OidcProvider settings;
    ProviderKeys keys;
  };

  // Makes the checks that need no key, so that a hopeless token causes no fetch.
  Result<Trusted*> Screen(const Jwt& token);

  const Clock& clock_;
  std::list<Trusted> trusted_;
};

}  // namespace tarn::access
