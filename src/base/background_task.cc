#include "base/background_task.h"

#include <exception>
#include <utility>

#include "base/log.h"

namespace tarn {

BackgroundTask::BackgroundTask(std::chrono::milliseconds interval, Pass pass)
    : interval_(interval),
      pass_(std::move(pass)),
      thread_([this](const std::stop_token& stop) { Loop(stop); }) {}

void BackgroundTask::RunNow(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  const std::uint64_t ticket = ++asked_;
  changed_.notify_all();
  changed_.wait_for(lock, patience, [&] { return served_ >= ticket; });
}

void BackgroundTask::Loop(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    const std::uint64_t serving = asked_;
    lock.unlock();
    try {
      pass_(stop);
    } catch (const std::exception& exception) {  // Out of memory, say: the next pass may do better.
      LogError("background work failed: {}", exception.what());
    }
    lock.lock();
    served_ = serving;
    changed_.notify_all();
    changed_.wait_for(lock, stop, interval_, [&] { return asked_ > served_; });
  }
}

}  // namespace tarn
