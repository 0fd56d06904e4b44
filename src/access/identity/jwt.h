#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/object.hpp>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/json/object.h"

namespace tarn::access {

constexpr std::size_t kMaxTokenBytes = 32 * kKiB;

// How far ahead of ours an issuer's clock may run. Expiry gets no such grace.
constexpr std::chrono::minutes kMaxClockSkew{5};

// A key, and the one algorithm that it is for.
struct JwtKey {
  std::string algorithm;  // As a token's header names it.
  std::string material;   // A public key in PEM, or the secret for HS256.

  bool operator==(const JwtKey&) const = default;
};

// A JSON Web Token, whose claims mean nothing until VerifyWith succeeds. Every failure is
// kUnauthenticated. Thread-safe.
class Jwt {
 public:
  static Result<std::shared_ptr<const Jwt>> Decode(std::string_view text);

  const std::string& text() const { return text_; }
  const std::string& algorithm() const { return algorithm_; }
  const std::string& key_id() const { return key_id_; }

  // Null if the claim is absent.
  const boost::json::value* Find(std::string_view claim) const {
    return JsonObject(claims_).Find(claim);
  }

  // These are empty if the claim is absent or of another type. One string counts as a list.
  std::string_view Text(std::string_view claim) const;
  std::vector<std::string_view> Texts(std::string_view claim) const;
  std::optional<Timestamp> Time(std::string_view claim) const;

  // Requires an expiry, and that the token is in force at `now`. Returns the expiry.
  Result<Timestamp> CheckTimes(Timestamp now) const;

  // Costs next to nothing when repeated with the key that succeeded last.
  Status VerifyWith(const JwtKey& key) const;

 private:
  std::string text_;
  std::string algorithm_;
  std::string key_id_;
  std::string signature_;
  boost::json::object claims_;

  mutable std::mutex mutex_;
  mutable std::optional<JwtKey> verified_with_;
};

// The one refusal for a bad signature and for an unknown or disabled signer, so that a forger
// learns nothing of which keys and accounts exist.
std::unexpected<Error> Unproven();

// Signs with HS256.
std::string SignJwt(const boost::json::object& claims, const std::string& key_id,
                    const std::string& secret);

// Empty unless the JSON Web Key is one for signatures: RSA of 2048 bits or more, or EC.
std::optional<JwtKey> ReadJwk(JsonObject jwk);

}  // namespace tarn::access
