#include <functional>
#include <string>
#include <vector>

#include <boost/json/serialize.hpp>

#include "access/identity/credentials.h"
#include "access/identity/provider_keys.h"
#include "fixture.h"

namespace tarn::access {
namespace {

using namespace std::chrono_literals;
using enum ErrorCode;

constexpr std::string_view kIssuer = "https://login.example.com";
constexpr std::string_view kAnn = "ann@example.com";

class ProvidersTest : public IdentityFixture {
 protected:
  ProvidersTest() {
    options_.providers = {
        {.issuer = std::string(kIssuer), .audience = "people"},
        {.issuer = std::string(kIssuer), .audience = "jobs", .principal_claim = "sub"}};
    options_.fetch = [this](const std::string& url) { return Serve(url); };
    Reopen();
  }

  Result<std::string> Serve(const std::string& url) {
    if (url == discovery_["jwks_uri"].as_string()) {
      return boost::json::serialize(boost::json::object{{"keys", keys_}});
    }
    EXPECT_EQ(url, "https://login.example.com/.well-known/openid-configuration");
    ++fetches_;
    if (while_fetching_) while_fetching_();
    if (down_) return Fail(kIo, "Connection refused");
    return boost::json::serialize(discovery_);
  }

  // A null in `changes` leaves that claim out.
  std::string Token(const boost::json::object& changes = {}, std::string_view key_id = "one") {
    boost::json::object claims = {
        {"iss", kIssuer}, {"aud", "people"}, {"email", kAnn}, {"exp", SecondsFromNow(600'000)}};
    for (const auto& [name, value] : changes) claims[name] = value;
    return SignedWith(pair_.private_pem, {{"alg", "RS256"}, {"kid", key_id}}, claims);
  }

  KeyPair pair_ = NewRsaKeyPair();
  boost::json::object discovery_ = {{"issuer", kIssuer}, {"jwks_uri", "https://keys.example.com"}};
  boost::json::array keys_ = boost::json::array(1, JwkOf(pair_.private_pem, "one"));
  std::function<void()> while_fetching_;
  bool down_ = false;
  int fetches_ = 0;
};

TEST_F(ProvidersTest, KeysAreFetchedOnceAndOnlyByACallThatMayWait) {
  EXPECT_FALSE(identity_->TryAuthenticate(Token()));
  EXPECT_EQ(fetches_, 0);
  EXPECT_EQ(Who(Token()), kAnn);
  EXPECT_THAT(identity_->TryAuthenticate(Token({{"email", "bob"}})), testing::Optional(IsOk()));
  EXPECT_EQ(fetches_, 1);
}

TEST_F(ProvidersTest, ClaimsGiveTheNameAndGroups) {
  const Principal ann = Must(identity_->Authenticate(Token(
      {{"email", "Ann@Example.COM"}, {"aud", {"x", "people"}}, {"groups", {"Ops", 7, "bi"}}})));
  EXPECT_EQ(ann.email, kAnn);
  EXPECT_THAT(ann.groups, testing::ElementsAre("ops", "bi"));
  EXPECT_EQ(Who(Token({{"aud", "jobs"}, {"sub", "ci:main"}, {"email_verified", false}})),
            "ci:main");
  EXPECT_EQ(Who(Token({{"email", "\u212Aim@example.com"}})), "\u212Aim@example.com");
}

TEST_F(ProvidersTest, BadClaimsAreRefused) {
  const std::vector<boost::json::object> faults = {
      {{"iss", "https://login.example.com/"}},
      {{"aud", "another"}},
      {{"aud", nullptr}},
      {{"exp", nullptr}},
      {{"exp", SecondsFromNow(0)}},
      {{"nbf", SecondsFromNow(3600)}},
      {{"email", nullptr}},
      {{"email", "line\nbreak"}},
      {{"email_verified", false}},
      {{"email_verified", "false"}},
      {{"email", "Admin@Tarn.Internal"}},
      {{"email", "loader@shop.iam.gserviceaccount.com"}},
  };
  for (const auto& fault : faults) EXPECT_EQ(Who(Token(fault)), "401") << fault;
}

TEST_F(ProvidersTest, TheKeyFixesTheAlgorithm) {
  const boost::json::object claims = {
      {"iss", kIssuer}, {"aud", "people"}, {"email", kAnn}, {"exp", SecondsFromNow(600)}};
  const std::string keyed_by_the_public_key = SignJwt(claims, "one", pair_.public_pem);
  EXPECT_EQ(Who(keyed_by_the_public_key), "401");

  keys_.push_back(JwkOf(pair_.private_pem, "two"));
  keys_.front().as_object()["alg"] = "HS256";
  keys_.back().as_object()["alg"] = "PS256";
  Reopen();
  EXPECT_EQ(Who(keyed_by_the_public_key), "401");
  EXPECT_EQ(Who(Token({}, "two")), "401");
}

TEST_F(ProvidersTest, AnUnknownKeyIsLookedForAtABoundedRate) {
  ASSERT_EQ(Who(Token()), kAnn);
  keys_.push_back(JwkOf(pair_.private_pem, "two"));
  EXPECT_EQ(Who(Token({}, "two")), "401");
  clock_.Advance(kMinKeyFetchInterval);
  EXPECT_EQ(Who(Token({}, "two")), kAnn);
  EXPECT_EQ(Who(Token({}, "three")), "401");
  EXPECT_EQ(fetches_, 2);
}

TEST_F(ProvidersTest, ACachedTokenFallsWithItsKey) {
  const std::string token = Token();
  ASSERT_EQ(Who(token), kAnn);
  keys_.front() = JwkOf(NewRsaKeyPair().private_pem, "one");
  clock_.Advance(kKeyRefreshPeriod);
  EXPECT_EQ(Who(token), "401");
}

TEST_F(ProvidersTest, KnownKeysOutlastAnOutageForAWhile) {
  ASSERT_EQ(Who(Token()), kAnn);
  down_ = true;
  clock_.Advance(kKeyRefreshPeriod);
  EXPECT_EQ(Who(Token()), kAnn);
  EXPECT_THAT(identity_->Authenticate(Token({}, "two")), FailsWith(kOverloaded));
  clock_.Advance(kMaxKeyAge);
  EXPECT_THAT(identity_->Authenticate(Token()), FailsWith(kOverloaded));

  down_ = false;
  clock_.Advance(kMinKeyFetchInterval);
  EXPECT_EQ(Who(Token()), kAnn);
}

TEST_F(ProvidersTest, AFetchHoldsUpNobodyWhoseKeyIsKnown) {
  const std::string own = Must(identity_->IssueToken(admin_, "bob", {})).text;
  ASSERT_EQ(Who(Token()), kAnn);
  clock_.Advance(kKeyRefreshPeriod);
  while_fetching_ = [&] {
    EXPECT_THAT(identity_->TryAuthenticate(own), testing::Optional(IsOk()));
    EXPECT_THAT(identity_->TryAuthenticate(Token()), testing::Optional(IsOk()));
  };
  EXPECT_EQ(Who(Token()), kAnn);
  EXPECT_EQ(fetches_, 2);
}

TEST_F(ProvidersTest, ExchangeDoesNotProlongAProvidersToken) {
  const std::string token = Token({{"exp", SecondsFromNow(60)}});
  clock_.Advance(50s);
  const AccessToken exchanged = Must(identity_->GrantForToken(token, {}));
  EXPECT_EQ(exchanged.expires_in, 10s);
  EXPECT_EQ(Who(exchanged.text), kAnn);
  clock_.Advance(10s);
  EXPECT_EQ(Who(exchanged.text), "401");
}

TEST_F(ProvidersTest, DiscoveryMustNameTheIssuerAndASafeUrl) {
  const boost::json::object sound = discovery_;
  for (const char* field : {"issuer", "jwks_uri"}) {
    discovery_ = sound;
    discovery_[field] = "http://example.com";
    Reopen();
    EXPECT_THAT(identity_->Authenticate(Token()), FailsWith(kOverloaded)) << field;
  }
}

TEST_F(ProvidersTest, AnIssuerNeedsHttpsUnlessOnLoopback) {
  const auto open = [&](const char* issuer) {
    options_.providers.front().issuer = issuer;
    return Identity::Open(*store_, clock_, *authorizer_, options_);
  };
  for (const char* issuer : {"http://localhost:1", "http://127.0.0.1/a", "http://[::1]:1"}) {
    EXPECT_THAT(open(issuer), IsOk());
  }
  for (const char* issuer : {"tarn", "http://example.com", "http://127.0.0.1.example.com"}) {
    EXPECT_THAT(open(issuer), FailsWith(kInvalidArgument, "https"));
  }
}

}  // namespace
}  // namespace tarn::access
