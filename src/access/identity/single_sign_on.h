#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "access/identity/discovery.h"

namespace tarn::access {

// Anyone may start a sign-in, and each step waits for a provider.
constexpr int kMaxSignInsAtOnce = 4;

// POSTs an encoded form, with that Authorization header unless it is empty, and returns the body of
// any reply. Bounded like Fetch.
using PostForm = std::function<Result<std::string>(const std::string& url, const std::string& form,
                                                   const std::string& authorization)>;

// OpenID Connect's authorization code flow with PKCE, on behalf of a browser. The browser keeps
// what joins the two steps, so any replica can take either. Thread-safe.
class SingleSignOn {
 public:
  struct Departure {
    std::string url;    // Where the browser goes.
    std::string state;  // What it must come back with.
    std::string verifier;
  };

  struct Arrival {
    std::string code;
    std::string verifier;
    std::string redirect_uri;
  };

  // Of `providers`, it uses those that are for the console.
  SingleSignOn(const std::vector<OidcProvider>& providers, Fetch fetch, PostForm post);

  std::vector<std::string> Issuers() const;

  // Both fail with kOverloaded if the provider cannot be reached, or too many wait for one.
  Result<Departure> Begin(std::string_view issuer, const std::string& redirect_uri);

  // Returns the provider's ID token, which is not yet verified.
  Result<std::string> Finish(std::string_view issuer, const Arrival& arrival);

 private:
  using Step = std::function<Status(const OidcProvider&, const SignInEndpoints&)>;

  Status WithProvider(std::string_view issuer, const Step& step);

  std::vector<OidcProvider> providers_;
  const Fetch fetch_;
  const PostForm post_;
  std::atomic<int> waiting_ = 0;
};

}  // namespace tarn::access
