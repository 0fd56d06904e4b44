#pragma once

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <mutex>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/on_exit.h"

namespace tarn {

// Lets threads that wait for the same slow step, such as a sync, share one run of it.
template <class Job>
class Batcher {
 public:
  static constexpr std::size_t kMaxBatch = 64;

  // Those who have just shared a batch often come straight back, and would miss the next by a
  // moment. It waits for them up to `patience` after the last, and at most half as long as that
  // took.
  explicit Batcher(std::chrono::microseconds patience = {}) : patience_(patience) {}

  // Returns once `job` has been part of a batch. Batches of one key run one at a time, in order of
  // arrival, each through the `run` and on the thread of its first job.
  template <class Run>
  void Join(const std::string& key, Job& job, const Run& run) {
    Waiter self{.job = &job};
    std::unique_lock lock(mutex_);
    std::deque<Waiter*>& queue = queues_[key];
    queue.push_back(&self);
    const auto is_gathered = [&] { return key != crowd_.key || queue.size() >= crowd_.size; };
    if (key == crowd_.key && queue.size() == crowd_.size) queue.front()->wake.notify_one();
    self.wake.wait(lock, [&] { return self.done || queue.front() == &self; });
    if (self.done) return;
    if (const Steady::time_point until = crowd_.until; Steady::now() < until) {
      self.wake.wait_until(lock, until, is_gathered);
    }

    std::vector<Job*> batch;
    for (std::size_t i = 0; i < queue.size() && i < kMaxBatch; ++i) batch.push_back(queue[i]->job);
    lock.unlock();
    const OnExit release([&, start = Steady::now()] { Release(key, batch.size(), start); });
    run(std::span<Job* const>(batch));
  }

  // The jobs of `key` that are running or waiting.
  std::size_t Pending(const std::string& key) const {
    const std::scoped_lock lock(mutex_);
    const auto found = queues_.find(key);
    return found == queues_.end() ? 0 : found->second.size();
  }

 private:
  using Steady = std::chrono::steady_clock;

  // The last batch that had company, in it or behind it.
  struct Crowd {
    std::string key;
    std::size_t size = 0;
    Steady::time_point until;
  };

  struct Waiter {
    Job* job;
    bool done = false;
    std::condition_variable wake;
  };

  void Release(const std::string& key, std::size_t count, Steady::time_point start) {
    const std::scoped_lock lock(mutex_);
    std::deque<Waiter*>& queue = queues_.at(key);
    if (queue.size() > 1) {
      const Steady::time_point now = Steady::now();
      crowd_ = {key, std::min(queue.size(), kMaxBatch),
                now + std::min<Steady::duration>(patience_, (now - start) / 2)};
    }
    for (; count > 0; --count) {
      queue.front()->done = true;
      queue.front()->wake.notify_one();
      queue.pop_front();
    }
    if (queue.empty()) {
      queues_.erase(key);
    } else {
      queue.front()->wake.notify_one();
    }
  }

  const std::chrono::microseconds patience_;
  mutable std::mutex mutex_;
  Crowd crowd_;
  std::unordered_map<std::string, std::deque<Waiter*>> queues_;
};

}  // namespace tarn
