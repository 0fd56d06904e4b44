#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "access/identity/directory.h"
#include "access/identity/identity.h"
#include "access/identity/jwt.h"
#include "access/identity/subject.h"
#include "store/signing_keys.h"

namespace tarn::access {

constexpr std::string_view kOwnIssuer = "tarn";

// Of tokens that carry a pass. A server that knows nothing of passes refuses these.
constexpr std::string_view kPassIssuer = "tarn-vended";

// Of the codes in sign-in links, which are no bearer tokens.
constexpr std::string_view kLinkIssuer = "tarn-link";

// The server's signing keys at one moment, and the tokens that they sign. The newest key signs; an
// older one verifies for as long as a token of its own can last. Immutable.
class Keyring {
 public:
  // Makes the first key if there is none.
  static Result<Keyring> Open(store::Transaction& tx, Timestamp now);

  // Adds a key, and deletes those that are spent, or with `revoke` all the others.
  static Result<Keyring> Rotate(store::Transaction& tx, Timestamp now, bool revoke);

  const std::string& current_id() const { return keys_.back().id; }

  AccessToken Sign(const Subject& subject, Timestamp now, std::chrono::seconds lifetime) const;

  // A code that Verify accepts for kLinkLifetime. Its `jti` is unique.
  std::string SignLink(const Subject& subject, Timestamp now) const;

  // Fails with kUnauthenticated, also if the account or key behind the token is no longer active.
  Result<Subject> Verify(const Directory& directory, const Jwt& token, Timestamp now) const;

 private:
  explicit Keyring(std::vector<store::SigningKeyRecord> keys) : keys_(std::move(keys)) {}

  bool IsSpent(std::size_t index, Timestamp now) const;

  std::vector<store::SigningKeyRecord> keys_;  // Oldest first.
};

}  // namespace tarn::access
