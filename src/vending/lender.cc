#include "vending/lender.h"

#include <algorithm>
#include <cctype>

#include "base/crypto.h"
#include "base/metrics.h"
#include "base/text.h"
#include "storage/cloud_settings.h"
#include "vending/policies.h"

namespace tarn::vending {
namespace {

using storage::Credential;

constexpr int kDefaultLifetimeSeconds = 3600;
constexpr std::size_t kMaxShownCauseBytes = 600;

const metrics::Counter kMints("tarn_credential_mints_total",
                              "Times that a cloud was asked for a table's credentials");

// STS takes from 2 to 64 of these characters.
std::string SessionOf(std::string_view caller) {
  constexpr std::size_t kMaxBytes = 64;
  std::string session = fmt::format("tarn-{}", caller).substr(0, kMaxBytes);
  const auto is_unfit = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) == 0 &&
           !std::string_view("_+=,.@-").contains(c);
  };
  std::ranges::replace_if(session, is_unfit, '_');
  return session;
}

// From a role's `arn:PARTITION:…`. Empty unless the store is Amazon's.
std::string_view PartitionOf(const Properties& settings) {
  const auto parts = Split(FindProperty(settings, "s3.sts.role-arn").value_or(""), ':');
  const auto endpoint = FindProperty(settings, "s3.endpoint");
  const bool is_amazon = !endpoint || endpoint->contains(".amazonaws.com");
  return is_amazon && parts.size() > 1 ? parts[1] : "";
}

Error AsFault(Error error) {
  if (error.code != ErrorCode::kUnsupported && IsRefusal(error.code)) error.code = ErrorCode::kIo;
  return error;
}

}  // namespace

Result<Credential> Lender::Mint(const storage::Coverage& coverage) const {
  const Location& first = coverage.folders.front();
  switch (storage::CloudOf(first).value()) {
    case storage::Cloud::kS3:
      TARN_TRY(RequireSts());
      return MintForS3(coverage);
    case storage::Cloud::kGoogle:
      return Ask({.rules = TARN_TRY(AccessBoundary(coverage))}).transform_error(AsFault);
    case storage::Cloud::kAzure:
      if (coverage.folders.size() > 1 || !coverage.holes.empty()) {
        return Fail(ErrorCode::kUnsupported,
                    "a SAS covers one whole folder, but the table has several, or shares its own");
      }
      return Ask({.folder = storage::ObjectOf(first), .writable = coverage.writable})
          .transform_error(AsFault);
  }
  std::unreachable();
}

// Unlike Amazon, MinIO takes x-amz- headers that the signature does not cover, and a list of
// deletions that does not match its digest. So a signed write could be made to copy or delete any
// object. A store that has STS can itself hold such a request to the table.
Result<Properties> Lender::Sign(const s3::Operation& operation,
                                const storage::Coverage& coverage) const {
  std::optional<Credential> session;
  if (!operation.written.empty() && settings().contains("s3.endpoint")) {
    const Status has_sts = RequireSts();
    if (!FailedWith(has_sts, ErrorCode::kUnsupported)) {
      TARN_TRY(has_sts);
      session = TARN_TRY(MintForS3(coverage));
    }
  }
  return connection_->client()
      .Sign(operation.call, session ? &*session : nullptr)
      .transform_error([&](const Error& error) { return AsFault(Reworded(error)); });
}

Result<Credential> Lender::MintForS3(const storage::Coverage& coverage) const {
  std::string policy = TARN_TRY(SessionPolicy(coverage, PartitionOf(settings())));
  return Ask({.rules = std::move(policy), .session = SessionOf(caller_)}).transform_error(AsFault);
}

// With a policy of its own, so that no table's can make the store seem to have none.
Status Lender::RequireSts() const {
  if (FindProperty(settings(), "s3.sts.enabled") == "false") {
    return Fail(ErrorCode::kUnsupported, "the catalog has s3.sts.enabled=false");
  }
  if (settings().contains("s3.sts.role-arn") || settings().contains("s3.sts.endpoint") ||
      settings().contains("s3.sts.enabled")) {
    return {};
  }
  if (!settings().contains("s3.endpoint")) {
    return Fail(ErrorCode::kUnsupported, "the catalog has no s3.sts.role-arn");
  }
  const Result<Credential> tried =
      Ask({.rules = R"({"Version":"2012-10-17","Statement":[{"Effect":"Deny","Action":["s3:*"],)"
                    R"("Resource":["arn:aws:s3:::*"]}]})",
           .session = SessionOf("check")});
  if (tried) return {};
  if (IsRefusal(tried.error().code)) {
    return Fail(ErrorCode::kUnsupported, "the store offers the catalog no STS ({})",
                tried.error().message);
  }
  return Fail(tried.error().code, "{}; if the store has no STS, set s3.sts.enabled=false",
              tried.error().message);
}

Result<Credential> Lender::Ask(storage::Grant grant) const {
  grant.lifetime = std::chrono::seconds(FindProperty(settings(), "vending.lifetime-seconds")
                                            .and_then(ParseInteger<int>)
                                            .value_or(kDefaultLifetimeSeconds));
  // All that the answer depends on.
  std::string key = grant.writable ? "w" : "r";
  const auto add = [&](std::string_view text) { key += fmt::format("{}:{}", text.size(), text); };
  const auto& [bucket, path, account, domain] = grant.folder;
  for (const std::string& text : {grant.rules, grant.session, bucket, path, account, domain}) {
    add(text);
  }
  for (const auto& [name, value] : settings()) {
    add(name);
    add(value);
  }
  return cache_.FindOrMint(Sha256(key), [&] {
    kMints.Add();
    return connection_->client().Mint(grant).transform_error(
        [&](const Error& error) { return Reworded(error); });
  });
}

Error Lender::Reworded(const Error& error) const {
  const std::string cause = storage::WithoutSecrets(settings(), error.message);
  return {error.code, Printable(Trimmed(cause).substr(0, kMaxShownCauseBytes))};
}

}  // namespace tarn::vending
