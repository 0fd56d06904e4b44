#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <vector>

#include "base/result.h"

namespace tarn::storage {

// The syncs that a new file still needs before it is durable. They run side by side, and the
// destructor waits for those that have begun. For one thread at a time.
class Syncs {
 public:
  // Where the system has no thread to give, a sync runs when it is waited for.
  static constexpr std::launch kOnThreads = std::launch::async | std::launch::deferred;

  Syncs() = default;

  // `then` runs once all have succeeded.
  explicit Syncs(std::move_only_function<void()> then) : then_(std::move(then)) {}

  void Begin(std::launch where, const std::function<Status()>& sync);

  // Whether no thread is still at work on them after at most `patience`.
  bool EndWithin(std::chrono::microseconds patience) const;

  // Waits for all. Every call gives the same outcome.
  Status Finish();

 private:
  std::move_only_function<void()> then_;
  std::vector<std::future<Status>> running_;
  Status outcome_;
};

}  // namespace tarn::storage
