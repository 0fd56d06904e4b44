#include "access/identity/identity.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "access/identity/account_proofs.h"
#include "access/identity/keyring.h"
#include "access/identity/providers.h"
#include "access/identity/token_cache.h"
#include "base/check.h"
#include "store/changes.h"

namespace tarn::access {
namespace {

using std::chrono::seconds;

Status CheckLifetime(seconds lifetime) {
  if (lifetime > seconds::zero() && lifetime <= kMaxTokenLifetime) return {};
  return Invalid("A token's lifetime must be between 1 and {} seconds", kMaxTokenLifetime.count());
}

enum class Signer : std::uint8_t { kServer, kServiceAccount, kProvider };

Signer SignerOf(const Jwt& token) {
  const std::string_view issuer = token.Text("iss");
  if (issuer == kOwnIssuer || issuer == kPassIssuer) return Signer::kServer;
  return issuer.ends_with(kServiceAccountSuffix) ? Signer::kServiceAccount : Signer::kProvider;
}

// What a call that may wait always gets.
template <class T>
Result<T> Awaited(std::optional<Result<T>> outcome) {
  return std::move(outcome).value_or(Fail(ErrorCode::kInternal, "A token was left unverified"));
}

class StoredIdentity final : public Identity {
 public:
  StoredIdentity(store::Store& store, const Clock& clock, Authorizer& authorizer,
                 const IdentityOptions& options, Keyring keyring)
      : store_(store),
        clock_(clock),
        lifetime_(options.token_lifetime),
        directory_(store),
        accounts_(store, clock, authorizer, directory_),
        providers_(clock, options),
        keyring_(std::make_shared<const Keyring>(std::move(keyring))) {}

  Status Load() { return directory_.Load(); }

  const Clock& clock() const override { return clock_; }
  Accounts& accounts() override { return accounts_; }

  Status Refresh() override {
    const std::scoped_lock rotating(rotation_mutex_);
    Keyring keys = TARN_TRY(
        store_.Read([&](store::Transaction& tx) { return Keyring::Open(tx, clock_.Now()); }));
    TARN_TRY(directory_.Load());
    const std::scoped_lock lock(keyring_mutex_);
    keyring_ = std::make_shared<const Keyring>(std::move(keys));
    return {};
  }

  std::optional<Result<Principal>> TryAuthenticate(std::string_view token) override {
    return Identify(token, Patience::kNeverWait);
  }

  Result<Principal> Authenticate(std::string_view token) override {
    return Awaited(Identify(token, Patience::kMayWait));
  }

  Result<AccessToken> IssueToken(const Principal& caller, std::string_view name,
                                 std::optional<seconds> lifetime) override {
    TARN_TRY(RequireAdministrator(caller));
    const seconds granted = lifetime.value_or(lifetime_);
    TARN_TRY(CheckLifetime(granted));
    const Subject subject = TARN_TRY(SubjectNamed(name));
    TARN_TRY(store_.Write([&](store::Transaction& tx) {
      return Audit(tx, caller, "token.issue", subject.principal.email,
                   fmt::format("{} seconds", granted.count()));
    }));
    return CurrentKeys()->Sign(subject, clock_.Now(), granted);
  }

  Result<std::string> IssueLink(const Principal& caller, std::string_view name) override {
    TARN_TRY(RequireAdministrator(caller));
    const Subject subject = TARN_TRY(SubjectNamed(name));
    TARN_TRY(store_.Write([&](store::Transaction& tx) {
      return Audit(tx, caller, "link.issue", subject.principal.email, "");
    }));
    return CurrentKeys()->SignLink(subject, clock_.Now());
  }

  Result<AccessToken> IssuePass(const Principal& holder, std::string pass) override {
    Check(!pass.empty());
    Subject subject = TARN_TRY(SubjectNamed(holder.email));
    subject.principal.groups = holder.groups;
    subject.principal.pass = std::move(pass);
    return CurrentKeys()->Sign(subject, clock_.Now(), lifetime_);
  }

  Result<std::string> RotateSigningKey(const Principal& caller, bool revoke) override {
    TARN_TRY(RequireAdministrator(caller));
    const std::scoped_lock rotating(rotation_mutex_);
    const Keyring rotated = TARN_TRY(store_.Write([&](store::Transaction& tx) -> Result<Keyring> {
      Keyring keys = TARN_TRY(Keyring::Rotate(tx, clock_.Now(), revoke));
      TARN_TRY(Audit(tx, caller, "signing-key.rotate", keys.current_id(),
                     revoke ? "earlier keys revoked" : ""));
      return keys;
    }));
    const std::scoped_lock lock(keyring_mutex_);
    keyring_ = std::make_shared<const Keyring>(rotated);
    return rotated.current_id();
  }

  Result<AccessToken> GrantForAssertion(std::string_view assertion,
                                        std::span<const std::string> token_urls) override {
    const auto token = TARN_TRY(Jwt::Decode(assertion));
    if (token->Find("target_audience") != nullptr) {
      return Fail(ErrorCode::kUnsupported,
                  "Tarn issues no ID tokens: leave target_audience out of the assertion");
    }
    const Subject subject = TARN_TRY(VerifyAssertion(directory_, *token, clock_.Now(), token_urls));
    return CurrentKeys()->Sign(subject, clock_.Now(), lifetime_);
  }

  Result<AccessToken> GrantForClient(const ClientCredentials& client) override {
    const Subject subject = TARN_TRY(VerifyClientSecret(directory_, client.id, client.secret));
    return CurrentKeys()->Sign(subject, clock_.Now(), lifetime_);
  }

  // The entry in the audit log is also how every replica knows that the link is used up.
  Result<AccessToken> GrantForLink(std::string_view code) override {
    const auto link = TARN_TRY(Jwt::Decode(code));
    if (link->Text("iss") != kLinkIssuer) return Unproven();
    const std::shared_ptr<const Keyring> keys = CurrentKeys();
    const Subject subject = TARN_TRY(keys->Verify(directory_, *link, clock_.Now()));
    const store::ChangeRecord use{.at = clock_.Now(),
                                  .principal = subject.principal.email,
                                  .action = "link.use",
                                  .resource = subject.principal.email,
                                  .fingerprint = fmt::format("link {}", link->Text("jti"))};
    TARN_TRY(store_.Write([&](store::Transaction& tx) -> Status {
      if (!TARN_TRY(store::FindChange(tx, *use.fingerprint))) return store::AppendChange(tx, use);
      return Fail(ErrorCode::kUnauthenticated, "The link has been used already");
    }));
    return keys->Sign(subject, clock_.Now(), lifetime_);
  }

  Result<AccessToken> GrantForToken(std::string_view text,
                                    const std::optional<ClientCredentials>& client) override {
    const auto token = TARN_TRY(Jwt::Decode(text));
    if (!client) return Renew(*token);
    const Subject holder = TARN_TRY(VerifyClientSecret(directory_, client->id, client->secret));
    if (token->Text("sub") != holder.principal.email) return Renew(*token);
    return CurrentKeys()->Sign(holder, clock_.Now(), lifetime_);
  }

 private:
  std::shared_ptr<const Keyring> CurrentKeys() const {
    const std::scoped_lock lock(keyring_mutex_);
    return keyring_;
  }

  std::optional<Result<Subject>> Verify(const Keyring& keys, const Jwt& token, Patience patience) {
    switch (SignerOf(token)) {
      case Signer::kServer:
        return keys.Verify(directory_, token, clock_.Now());
      case Signer::kServiceAccount:
        return VerifySelfSigned(directory_, token, clock_.Now());
      case Signer::kProvider:
        return providers_.Verify(token, patience);
    }
    std::unreachable();
  }

  std::optional<Result<Principal>> Identify(std::string_view text, Patience patience) {
    std::shared_ptr<const Jwt> token = cache_.Find(text);
    const bool is_new = token == nullptr;
    if (is_new) token = TARN_TRY(Jwt::Decode(text));
    std::optional<Result<Subject>> verdict = Verify(*CurrentKeys(), *token, patience);
    if (!verdict) return std::nullopt;
    Subject subject = TARN_TRY(*std::move(verdict));
    if (is_new) cache_.Add(token);
    if (subject.principal.is_administrators_account()) {
      subject.principal.email = kAdministratorEmail;
    }
    return std::move(subject.principal);
  }

  Result<AccessToken> Renew(const Jwt& token) {
    // The keys that verify also sign, so a renewal that races a revocation is revoked too.
    const std::shared_ptr<const Keyring> keys = CurrentKeys();
    const Subject subject = TARN_TRY(Awaited(Verify(*keys, token, Patience::kMayWait)));
    if (!subject.principal.pass.empty()) {
      return Fail(ErrorCode::kUnauthenticated, "A vended token cannot be exchanged");
    }
    const Timestamp now = clock_.Now();
    if (SignerOf(token) != Signer::kProvider) return keys->Sign(subject, now, lifetime_);
    const auto left = std::chrono::floor<seconds>(TARN_TRY(token.CheckTimes(now)) - now);
    return AccessToken{.text = token.text(), .expires_in = std::min(left, kMaxTokenLifetime)};
  }

  Result<Subject> SubjectNamed(std::string_view text) const {
    std::optional<std::string> name = PrincipalName(text);
    if (!name) {
      return Invalid("A token's subject is 1 to {} bytes of printable text", kMaxPrincipalBytes);
    }
    Subject subject{.principal = {.email = *std::move(name)}};
    if (!subject.principal.is_service_account()) return subject;
    const auto account = directory_.Find(subject.principal.email);
    if (!account) {
      return Fail(ErrorCode::kNotFound, "Service account does not exist, or is disabled: {}", text);
    }
    subject.account_id = account->record.unique_id;
    return subject;
  }

  Status Audit(store::Transaction& tx, const Principal& caller, std::string action,
               std::string resource, std::string detail) const {
    return store::AppendChange(tx, {.at = clock_.Now(),
                                    .principal = caller.email,
                                    .action = std::move(action),
                                    .resource = std::move(resource),
                                    .detail = std::move(detail)});
  }

  store::Store& store_;
  const Clock& clock_;
  const seconds lifetime_;
  Directory directory_;
  Accounts accounts_;
  Providers providers_;
  TokenCache cache_;

  std::mutex rotation_mutex_;
  mutable std::mutex keyring_mutex_;
  std::shared_ptr<const Keyring> keyring_;
};

}  // namespace

Result<std::unique_ptr<Identity>> Identity::Open(store::Store& store, const Clock& clock,
                                                 Authorizer& authorizer,
                                                 const IdentityOptions& options) {
  Check(options.providers.empty() || options.fetch != nullptr);
  TARN_TRY(CheckLifetime(options.token_lifetime));
  for (const OidcProvider& provider : options.providers) TARN_TRY(CheckProvider(provider));
  Keyring keyring =
      TARN_TRY(store.Write([&](store::Transaction& tx) { return Keyring::Open(tx, clock.Now()); }));
  auto identity =
      std::make_unique<StoredIdentity>(store, clock, authorizer, options, std::move(keyring));
  TARN_TRY(identity->Load());
  return identity;
}

}  // namespace tarn::access
