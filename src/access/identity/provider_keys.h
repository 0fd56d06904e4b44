#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "access/identity/discovery.h"

namespace tarn::access {

constexpr std::chrono::minutes kKeyRefreshPeriod{10};
constexpr std::chrono::seconds kMinKeyFetchInterval{5};
constexpr std::chrono::hours kMaxKeyAge{24};  // While the provider is down.
constexpr int kMaxKeyFetchWaiters = 8;

enum class Patience : std::uint8_t { kNeverWait, kMayWait };

// One provider's signing keys, fetched when first needed, when stale, and when a token names a new
// one. One caller fetches at a time and few wait for it, so that a provider that hangs cannot take
// up the server's threads. Thread-safe.
class ProviderKeys {
 public:
  ProviderKeys(const Clock& clock, Fetch fetch, std::string issuer)
      : clock_(clock), fetch_(std::move(fetch)), issuer_(std::move(issuer)) {}

  // The key that the token names. Fails with kUnauthenticated if the provider has none such, and
  // with kOverloaded if that cannot be told. Empty only if it would have to wait, and may not.
  std::optional<Result<JwtKey>> Find(const Jwt& token, Patience patience);

 private:
  const JwtKey* Known(const Jwt& token) const;
  Result<JwtKey> Answer(const Jwt& token) const;
  bool IsRecent(std::optional<Timestamp> time, std::chrono::milliseconds span) const;
  void Refresh(std::unique_lock<std::mutex>& lock);
  void AwaitRefresh(std::unique_lock<std::mutex>& lock);

  const Clock& clock_;
  const Fetch fetch_;
  const std::string issuer_;

  std::mutex mutex_;
  std::condition_variable refreshed_;
  std::vector<PublishedKey> keys_;
  std::optional<Timestamp> fetched_at_;
  std::optional<Timestamp> tried_at_;
  bool failing_ = false;
  bool fetching_ = false;
  int waiters_ = 0;
};

}  // namespace tarn::access
