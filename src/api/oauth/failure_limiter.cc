#include "api/oauth/failure_limiter.h"

namespace tarn::api::oauth {

std::optional<std::chrono::seconds> FailureLimiter::Record(const std::string& peer) {
  const std::scoped_lock lock(mutex_);
  const Timestamp now = clock_.Now();
  if (now < window_start_ || now >= window_start_ + kFailureWindow) {
    window_start_ = now;
    failures_.clear();
  }
  if (failures_.size() < kMaxFailingPeers || failures_.contains(peer)) {
    int& count = failures_[peer];
    if (count < kMaxFailuresPerPeer) {
      ++count;
      return std::nullopt;
    }
  }
  return std::chrono::ceil<std::chrono::seconds>(window_start_ + kFailureWindow - now);
}

}  // namespace tarn::api::oauth
