#include "access/identity/provider_keys.h"

#include <algorithm>

#include "base/log.h"
#include "base/on_exit.h"

namespace tarn::access {

std::optional<Result<JwtKey>> ProviderKeys::Find(const Jwt& token, Patience patience) {
  std::unique_lock lock(mutex_);
  const bool known = Known(token) != nullptr;
  const bool satisfied = known && IsRecent(fetched_at_, kKeyRefreshPeriod);
  const bool should_fetch = !satisfied && !fetching_ && !IsRecent(tried_at_, kMinKeyFetchInterval);
  const bool should_wait = !known && fetching_ && !failing_ && waiters_ < kMaxKeyFetchWaiters;
  if ((should_fetch || should_wait) && patience == Patience::kNeverWait) return std::nullopt;
  if (should_fetch) Refresh(lock);
  if (should_wait) AwaitRefresh(lock);
  return Answer(token);
}

const JwtKey* ProviderKeys::Known(const Jwt& token) const {
  if (!IsRecent(fetched_at_, kMaxKeyAge)) return nullptr;
  // A provider with one key need not name it, and keys of different types may share an id.
  const bool implied = token.key_id().empty() && keys_.size() == 1;
  const auto found = std::ranges::find_if(keys_, [&](const PublishedKey& published) {
    return (implied || published.id == token.key_id()) &&
           published.key.algorithm == token.algorithm();
  });
  return found == keys_.end() ? nullptr : &found->key;
}

Result<JwtKey> ProviderKeys::Answer(const Jwt& token) const {
  if (const JwtKey* key = Known(token)) return *key;
  if (!failing_ && !fetching_) return Unproven();
  return Fail(ErrorCode::kOverloaded, "The keys of identity provider {} are not to be had just now",
              issuer_);
}

// By distance, so that a clock that steps back does not freeze the keys.
bool ProviderKeys::IsRecent(std::optional<Timestamp> time, std::chrono::milliseconds span) const {
  return time && std::chrono::abs(clock_.Now() - *time) < span;
}

void ProviderKeys::Refresh(std::unique_lock<std::mutex>& lock) {
  fetching_ = true;
  const OnExit finish([&] {
    if (!lock) lock.lock();
    fetching_ = false;
    tried_at_ = clock_.Now();
    refreshed_.notify_all();
  });
  lock.unlock();
  auto keys = DiscoverKeys(fetch_, issuer_);
  if (!keys) LogWarning("Cannot get the keys of {}: {}", issuer_, keys.error().message);
  lock.lock();
  failing_ = !keys;
  if (failing_) return;
  keys_ = *std::move(keys);
  fetched_at_ = clock_.Now();
}

void ProviderKeys::AwaitRefresh(std::unique_lock<std::mutex>& lock) {
  ++waiters_;
  refreshed_.wait(lock, [&] { return !fetching_; });
  --waiters_;
}

}  // namespace tarn::access
