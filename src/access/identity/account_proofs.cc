#include "access/identity/account_proofs.h"

#include <algorithm>

#include "access/identity/credentials.h"
#include "base/crypto.h"
#include "base/text.h"

namespace tarn::access {
namespace {

constexpr std::string_view kOwnAudience = "tarn";

Subject HolderOf(const ActiveAccount& account, const store::AccountKeyRecord& key) {
  return {.principal = {.email = account.record.email},
          .account_id = account.record.unique_id,
          .key_id = key.id};
}

// Google's libraries name an API as in `https://bigquery.googleapis.com/`.
bool IsApiAudience(std::string_view audience) {
  return audience == kOwnAudience ||
         (audience.starts_with("https://") && audience.ends_with(".googleapis.com/") &&
          std::ranges::count(audience, '/') == 3);
}

Result<Subject> VerifyAccountJwt(const Directory& directory, const Jwt& token, Timestamp now) {
  const auto account = directory.Find(LowerCaseAscii(token.Text("iss")));
  const store::AccountKeyRecord* key = account ? account->FindKey(token.key_id()) : nullptr;
  if (key == nullptr || key->kind != store::KeyKind::kRsa) return Unproven();
  TARN_TRY(token.VerifyWith({.algorithm = "RS256", .material = key->verifier}));

  const Timestamp expiry = TARN_TRY(token.CheckTimes(now));
  const std::optional<Timestamp> issued = token.Time("iat");
  if (!issued || expiry - *issued > kMaxSelfSignedLifetime) {
    return Fail(ErrorCode::kUnauthenticated,
                "A service account's JWT needs `iat`, and must expire within an hour of it");
  }
  if (token.Find("sub") != nullptr && token.Text("sub") != token.Text("iss")) {
    return Fail(ErrorCode::kUnauthenticated,
                "A service account acts only as itself: `sub` must equal `iss`");
  }
  return HolderOf(*account, *key);
}

}  // namespace

Result<Subject> VerifySelfSigned(const Directory& directory, const Jwt& token, Timestamp now) {
  const bool for_an_api = token.Find("aud") != nullptr ? IsApiAudience(token.Text("aud"))
                                                       : !token.Text("scope").empty();
  if (!for_an_api || token.Find("sub") == nullptr) {
    return Fail(ErrorCode::kUnauthenticated,
                "A self-signed token needs `sub`, and either `scope` without `aud`, or as `aud` "
                "`{}` or a Google API. An assertion is for the token endpoint alone",
                kOwnAudience);
  }
  return VerifyAccountJwt(directory, token, now);
}

Result<Subject> VerifyAssertion(const Directory& directory, const Jwt& token, Timestamp now,
                                std::span<const std::string> token_urls) {
  const std::vector<std::string_view> audiences = token.Texts("aud");
  if (std::ranges::find_first_of(audiences, token_urls) == audiences.end()) {
    return Fail(ErrorCode::kUnauthenticated, "The assertion's audience is not this token endpoint");
  }
  return VerifyAccountJwt(directory, token, now);
}

Result<Subject> VerifyClientSecret(const Directory& directory, std::string_view client_id,
                                   std::string_view secret) {
  const std::string hash = HashClientSecret(secret);
  if (const auto account = directory.Find(LowerCaseAscii(client_id))) {
    for (const store::AccountKeyRecord& key : account->keys) {
      if (key.kind == store::KeyKind::kClientSecret && SecretsEqual(key.verifier, hash)) {
        return HolderOf(*account, key);
      }
    }
  }
  return Fail(ErrorCode::kUnauthenticated, "The client id or secret is wrong, or disabled");
}

}  // namespace tarn::access
