#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "access/identity/accounts.h"
#include "access/identity/options.h"

namespace tarn::access {

struct AccessToken {
  std::string text;
  std::chrono::seconds expires_in{};
};

struct ClientCredentials {
  std::string id;  // A service account's email.
  std::string secret;
};

// Tells who is calling, and issues the tokens that say so. A credential that proves nothing fails
// with kUnauthenticated. Thread-safe.
class Identity {
 public:
  // Makes the first signing key if there is none, and calls no provider. Fails with
  // kInvalidArgument on options that cannot work.
  static Result<std::unique_ptr<Identity>> Open(store::Store& store, const Clock& clock,
                                                Authorizer& authorizer,
                                                const IdentityOptions& options);
  virtual ~Identity() = default;

  virtual const Clock& clock() const = 0;
  virtual Accounts& accounts() = 0;

  // Reads the accounts and the signing keys again, for when another server has changed them.
  virtual Status Refresh() = 0;

  // Never waits for I/O. Empty only when a provider's keys must be fetched first.
  virtual std::optional<Result<Principal>> TryAuthenticate(std::string_view token) = 0;

  // Fails with kOverloaded if the token's provider cannot be reached.
  virtual Result<Principal> Authenticate(std::string_view token) = 0;

  // For administrators, and audited. A subject that is a service account must exist. Without a
  // `lifetime`, the configured one applies.
  virtual Result<AccessToken> IssueToken(const Principal& caller, std::string_view subject,
                                         std::optional<std::chrono::seconds> lifetime) = 0;

  // The code of a link by which `subject` can sign in once, within kLinkLifetime. As IssueToken.
  virtual Result<std::string> IssueLink(const Principal& caller, std::string_view subject) = 0;

  // A token of `holder` that carries `pass`, and so is good for nothing else. It cannot be renewed.
  virtual Result<AccessToken> IssuePass(const Principal& holder, std::string pass) = 0;

  // For administrators, and audited. Returns the id of the new key. The tokens of earlier keys stay
  // good until they expire, unless `revoke` is set.
  virtual Result<std::string> RotateSigningKey(const Principal& caller, bool revoke) = 0;

  // OAuth's grants. The token that each gives is refused as soon as the credential behind it is.

  // `token_urls` are the audiences by which an assertion may name this server.
  virtual Result<AccessToken> GrantForAssertion(std::string_view assertion,
                                                std::span<const std::string> token_urls) = 0;
  virtual Result<AccessToken> GrantForClient(const ClientCredentials& client) = 0;
  virtual Result<AccessToken> GrantForLink(std::string_view code) = 0;

  // A fresh token for whoever `token` authenticates. A provider's token comes back as it is: only
  // the provider can renew it. With `client`, a token of that same account may have lapsed.
  virtual Result<AccessToken> GrantForToken(std::string_view token,
                                            const std::optional<ClientCredentials>& client) = 0;
};

}  // namespace tarn::access
