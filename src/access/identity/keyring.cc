#include "access/identity/keyring.h"

#include <algorithm>

#include "base/crypto.h"

namespace tarn::access {
namespace {

constexpr std::size_t kSigningKeyIdBytes = 8;
constexpr std::size_t kSigningSecretBytes = 32;

constexpr std::string_view kAccountClaim = "account";
constexpr std::string_view kKeyClaim = "key";
constexpr std::string_view kPassClaim = "pass";
constexpr std::string_view kGroupsClaim = "groups";

bool IsStillActive(const Directory& directory, const Subject& subject) {
  if (!subject.principal.is_service_account()) return true;
  const auto account = directory.Find(subject.principal.email);
  return account && account->record.unique_id == subject.account_id &&
         (subject.key_id.empty() || account->FindKey(subject.key_id) != nullptr);
}

boost::json::object ClaimsOf(const Subject& subject, Timestamp now, std::chrono::seconds lifetime) {
  using std::chrono::seconds;
  // Rounded up: a client that trusts `expires_in` renews only just before the end.
  const seconds expiry = std::chrono::ceil<seconds>(now.time_since_epoch()) + lifetime;
  boost::json::object claims = {
      {"iss", kOwnIssuer},
      {"sub", subject.principal.email},
      {"iat", std::chrono::floor<seconds>(now.time_since_epoch()).count()},
      {"exp", expiry.count()}};
  if (!subject.account_id.empty()) claims[kAccountClaim] = subject.account_id;
  if (!subject.key_id.empty()) claims[kKeyClaim] = subject.key_id;
  if (!subject.principal.pass.empty()) {
    claims["iss"] = kPassIssuer;
    claims[kPassClaim] = subject.principal.pass;
    claims[kGroupsClaim] = ToJson(subject.principal.groups);
  }
  return claims;
}

}  // namespace

Result<Keyring> Keyring::Open(store::Transaction& tx, Timestamp now) {
  auto keys = TARN_TRY(store::ListSigningKeys(tx));
  if (keys.empty()) return Rotate(tx, now, /*revoke=*/false);
  return Keyring(std::move(keys));
}

Result<Keyring> Keyring::Rotate(store::Transaction& tx, Timestamp now, bool revoke) {
  const Keyring before(TARN_TRY(store::ListSigningKeys(tx)));
  for (std::size_t i = 0; i < before.keys_.size(); ++i) {
    if (revoke || before.IsSpent(i, now)) TARN_TRY(store::DeleteSigningKey(tx, before.keys_[i].id));
  }
  const store::SigningKeyRecord key{.id = Hex(RandomBytes(kSigningKeyIdBytes)),
                                    .secret = Hex(RandomBytes(kSigningSecretBytes)),
                                    .created = now};
  TARN_TRY(store::InsertSigningKey(tx, key));
  return Keyring(TARN_TRY(store::ListSigningKeys(tx)));
}

AccessToken Keyring::Sign(const Subject& subject, Timestamp now,
                          std::chrono::seconds lifetime) const {
  return {.text = SignJwt(ClaimsOf(subject, now, lifetime), current_id(), keys_.back().secret),
          .expires_in = lifetime};
}

std::string Keyring::SignLink(const Subject& subject, Timestamp now) const {
  boost::json::object claims = ClaimsOf(subject, now, kLinkLifetime);
  claims["iss"] = kLinkIssuer;
  claims["jti"] = Hex(RandomBytes(kSigningKeyIdBytes));
  return SignJwt(claims, current_id(), keys_.back().secret);
}

Result<Subject> Keyring::Verify(const Directory& directory, const Jwt& token, Timestamp now) const {
  const auto key = std::ranges::find(keys_, token.key_id(), &store::SigningKeyRecord::id);
  if (key == keys_.end() || IsSpent(static_cast<std::size_t>(key - keys_.begin()), now)) {
    return Unproven();
  }
  TARN_TRY(token.VerifyWith({.algorithm = "HS256", .material = key->secret}));
  TARN_TRY(token.CheckTimes(now));
  Subject subject{.principal = {.email = std::string(token.Text("sub"))},
                  .account_id = std::string(token.Text(kAccountClaim)),
                  .key_id = std::string(token.Text(kKeyClaim))};
  subject.principal.pass = token.Text(kPassClaim);
  for (const std::string_view group : token.Texts(kGroupsClaim)) {
    subject.principal.groups.emplace_back(group);
  }
  if (!IsStillActive(directory, subject)) return Unproven();
  return subject;
}

bool Keyring::IsSpent(std::size_t index, Timestamp now) const {
  return index + 1 < keys_.size() && now > keys_[index + 1].created + kMaxTokenLifetime;
}

}  // namespace tarn::access
