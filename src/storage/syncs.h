#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <vector>

#include "base/result.h"

namespace tarn::storage {

// Where syncs run while their caller goes on. Thread-safe.
using Background = std::function<std::future<Status>(std::function<Status()> sync)>;

// Enough threads for all the syncs of a new table. They end with the last copy of the result.
Background SyncThreads();

// The syncs that a new file still needs before it is durable. For one thread at a time.
class Syncs {
 public:
  Syncs() = default;

  // `then` runs once all have succeeded.
  Syncs(std::vector<std::future<Status>> running, std::move_only_function<void()> then)
      : running_(std::move(running)), then_(std::move(then)) {}

  bool empty() const { return running_.empty(); }

  // Whether all have ended after at most `patience`.
  bool EndWithin(std::chrono::microseconds patience) const;

  // Waits for all. Every call gives the same outcome.
  Status Finish();

 private:
  std::vector<std::future<Status>> running_;
  std::move_only_function<void()> then_;
  Status outcome_;
};

}  // namespace tarn::storage
