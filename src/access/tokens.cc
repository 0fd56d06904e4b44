#include "access/tokens.h"

#include <jwt-cpp/traits/boost-json/defaults.h>

#include "base/crypto.h"

namespace tarn::access {
namespace {

constexpr const char* kIssuer = "tarn";

struct JwtClock {
  jwt::date now() const { return at; }
  Timestamp at;
};

}  // namespace

Result<Tokens> Tokens::Open(store::Store& store, const Clock& clock) {
  auto key = TARN_TRY(store.Write([&](store::Transaction& tx) -> Result<store::SigningKeyRecord> {
    const auto keys = TARN_TRY(store::ListSigningKeys(tx));
    if (!keys.empty()) return keys.back();
    store::SigningKeyRecord first{
        .id = Hex(RandomBytes(8)), .secret = Hex(RandomBytes(32)), .created = clock.Now()};
    TARN_TRY(store::InsertSigningKey(tx, first));
    return first;
  }));
  return Tokens(clock, std::move(key));
}

std::string Tokens::Issue(const Principal& subject) const {
  const Timestamp now = clock_.Now();
  return jwt::create()
      .set_type("JWT")
      .set_key_id(key_.id)
      .set_issuer(kIssuer)
      .set_subject(subject.email)
      .set_issued_at(now)
      .set_expires_at(now + kTokenLifetime)
      .sign(jwt::algorithm::hs256(key_.secret));
}

Result<Principal> Tokens::Verify(std::string_view token) const {
  try {
    const auto decoded = jwt::decode(std::string(token));
    std::error_code error;
    jwt::verify<JwtClock, jwt::traits::boost_json>(JwtClock{clock_.Now()})
        .allow_algorithm(jwt::algorithm::hs256(key_.secret))
        .with_issuer(kIssuer)
        .verify(decoded, error);
    if (!error) return Principal{.email = decoded.get_subject()};
    return Fail(ErrorCode::kUnauthenticated, "The token is not valid: {}", error.message());
  } catch (const std::exception&) {
    return Fail(ErrorCode::kUnauthenticated, "The token is not a JWT");
  }
}

}  // namespace tarn::access
