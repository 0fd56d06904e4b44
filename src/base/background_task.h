#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>

namespace tarn {

// Calls `pass` on a thread of its own: at once, then every `interval` and whenever asked.
// Destruction asks a running pass to stop, and waits for it.
class BackgroundTask {
 public:
  using Pass = std::function<void(const std::stop_token&)>;

  BackgroundTask(std::chrono::milliseconds interval, Pass pass);

  // Asks for a pass that starts after this call, and waits up to `patience` for its end.
  void RunNow(std::chrono::milliseconds patience);

 private:
  void Loop(const std::stop_token& stop);

  const std::chrono::milliseconds interval_;
  const Pass pass_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::uint64_t asked_ = 0;
  std::uint64_t served_ = 0;
  std::jthread thread_;  // Last, so that it ends before the rest.
};

}  // namespace tarn
