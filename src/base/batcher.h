#pragma once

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

  // Returns once `job` has been part of a batch. Batches of one key run one at a time, in order of
  // arrival, each through the `run` and on the thread of its first job.
  template <class Run>
  void Join(const std::string& key, Job& job, const Run& run) {
    Waiter self{.job = &job};
    std::unique_lock lock(mutex_);
    std::deque<Waiter*>& queue = queues_[key];
    queue.push_back(&self);
    self.wake.wait(lock, [&] { return self.done || queue.front() == &self; });
    if (self.done) return;

    std::vector<Job*> batch;
    for (std::size_t i = 0; i < queue.size() && i < kMaxBatch; ++i) batch.push_back(queue[i]->job);
    lock.unlock();
    const OnExit release([&] { Release(key, batch.size()); });
    run(std::span<Job* const>(batch));
  }

  // The jobs of `key` that are running or waiting.
  std::size_t Pending(const std::string& key) const {
    const std::scoped_lock lock(mutex_);
    const auto found = queues_.find(key);
    return found == queues_.end() ? 0 : found->second.size();
  }

 private:
  struct Waiter {
    Job* job;
    bool done = false;
    std::condition_variable wake;
  };

  void Release(const std::string& key, std::size_t count) {
    const std::scoped_lock lock(mutex_);
    std::deque<Waiter*>& queue = queues_.at(key);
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

  mutable std::mutex mutex_;
  std::unordered_map<std::string, std::deque<Waiter*>> queues_;
};

}  // namespace tarn
