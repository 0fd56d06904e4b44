#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "access/principal.h"
#include "base/clock.h"
#include "store/signing_keys.h"
#include "store/store.h"

namespace tarn::access {

constexpr std::chrono::hours kTokenLifetime{1};

// The server's own bearer tokens: JWTs signed with a key that lives in the store. Thread-safe.
class Tokens {
 public:
  // Makes the first key if there is none.
  static Result<Tokens> Open(store::Store& store, const Clock& clock);

  std::string Issue(const Principal& subject) const;

  // Fails with kUnauthenticated. Never waits for I/O.
  Result<Principal> Verify(std::string_view token) const;

 private:
  Tokens(const Clock& clock, store::SigningKeyRecord key) : clock_(clock), key_(std::move(key)) {}

  const Clock& clock_;
  store::SigningKeyRecord key_;
};

}  // namespace tarn::access
