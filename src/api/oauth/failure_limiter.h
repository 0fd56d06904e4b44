#pragma once

#include <chrono>
#include <cstddef>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "base/clock.h"

namespace tarn::api::oauth {

constexpr std::chrono::seconds kFailureWindow{60};
constexpr int kMaxFailuresPerPeer = 20;
constexpr std::size_t kMaxFailingPeers = 10'000;  // Any further peer counts as over its limit.

// Counts each peer's failures within a window that all peers share. It hears only of failures, so
// it cannot lock out a valid caller. Thread-safe.
class FailureLimiter {
 public:
  explicit FailureLimiter(const Clock& clock) : clock_(clock) {}

  // Returns how long the peer should wait, if this failure is one too many.
  std::optional<std::chrono::seconds> Record(const std::string& peer);

 private:
  const Clock& clock_;
  std::mutex mutex_;
  Timestamp window_start_;
  std::unordered_map<std::string, int> failures_;
};

}  // namespace tarn::api::oauth
