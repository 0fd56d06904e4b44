#include "vending/credential_cache.h"

#include <atomic>
#include <thread>
#include <vector>

#include "support/fake_clock.h"
#include "support/matchers.h"

namespace tarn::vending {
namespace {

using namespace std::chrono_literals;

class CredentialCacheTest : public testing::Test {
 protected:
  std::string Get(const std::string& key) {
    const auto mint = [&]() -> CredentialCache::Outcome {
      return storage::Credential{.token = std::to_string(++mints_), .expires = clock_.Now() + 1h};
    };
    return Must(cache_.FindOrMint(key, mint)).token;
  }

  FakeClock clock_;
  CredentialCache cache_{clock_};
  std::atomic<int> mints_ = 0;
};

TEST_F(CredentialCacheTest, NothingIsGivenOutInTheSecondHalfOfItsLife) {
  EXPECT_EQ(Get("a"), "1");
  clock_.Advance(29min);
  EXPECT_EQ(Get("a"), "1");
  clock_.Advance(1min);
  EXPECT_EQ(Get("a"), "2");
  clock_.Advance(-1s);
  EXPECT_EQ(Get("a"), "3");
}

TEST_F(CredentialCacheTest, TheLeastRecentlyUsedMakesRoom) {
  for (std::size_t i = 0; i < kMaxCachedCredentials; ++i) Get(std::to_string(i));
  EXPECT_EQ(Get("0"), "1");
  Get("one more");
  EXPECT_EQ(Get("0"), "1");
  EXPECT_NE(Get("1"), "2");
}

TEST_F(CredentialCacheTest, AFaultIsSoonForgottenAndARefusalLater) {
  for (const ErrorCode code : {ErrorCode::kIo, ErrorCode::kForbidden}) {
    const std::string key = IsRefusal(code) ? "refusal" : "fault";
    const auto fail = [&]() -> CredentialCache::Outcome { return Fail(code, "{}", ++mints_); };
    const std::string first = cache_.FindOrMint(key, fail).error().message;
    clock_.Advance((IsRefusal(code) ? CredentialCache::kRefusalLife : CredentialCache::kFaultLife) -
                   1ms);
    EXPECT_EQ(cache_.FindOrMint(key, fail).error().message, first);
    clock_.Advance(1ms);
    EXPECT_NE(cache_.FindOrMint(key, fail).error().message, first);
  }
}

TEST_F(CredentialCacheTest, CallersWhoRaceShareOneCredential) {
  {
    std::vector<std::jthread> callers(8);
    for (std::jthread& each : callers) each = std::jthread([&] { EXPECT_EQ(Get("a"), "1"); });
  }
  EXPECT_EQ(mints_, 1);
}

}  // namespace
}  // namespace tarn::vending
