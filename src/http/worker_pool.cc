#include "http/worker_pool.h"

#include <algorithm>
#include <utility>

namespace tarn::http {
namespace {

// Enough for the deepest JSON under a sanitizer, whatever `ulimit -s` says. Only the part that is
// touched takes memory.
constexpr std::size_t kStackBytes = 16 * kMiB;

}  // namespace

bool WorkerPool::Submit(Lane lane, Task task) {
  {
    const std::scoped_lock lock(mutex_);
    if (stopped_ || ordinary_.size() + large_.size() >= limits_.queued_requests) return false;
    std::deque<Task>& queue = lane == Lane::kLarge ? large_ : ordinary_;
    queue.push_back(std::move(task));
    if (threads_.size() < std::min(running_ + Runnable(), limits_.workers)) StartThread();
    if (threads_.empty()) {
      queue.pop_back();
      return false;
    }
  }
  wake_.notify_one();
  return true;
}

void WorkerPool::Stop() {
  std::vector<pthread_t> threads;
  {
    const std::scoped_lock lock(mutex_);
    stopped_ = true;
    threads.swap(threads_);
    ordinary_.clear();
    large_.clear();
  }
  wake_.notify_all();
  for (const pthread_t thread : threads) pthread_join(thread, nullptr);
}

std::size_t WorkerPool::RunnableLarge() const {
  return std::min(large_.size(), limits_.large_body_workers - running_large_);
}

// If the system has no thread to give, those already started share the work.
void WorkerPool::StartThread() {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  const auto work = [](void* pool) -> void* {
    static_cast<WorkerPool*>(pool)->Work();
    return nullptr;
  };
  pthread_t thread{};
  if (pthread_create(&thread, &attributes, work, this) == 0) threads_.push_back(thread);
  pthread_attr_destroy(&attributes);
}

void WorkerPool::Work() {
  std::unique_lock lock(mutex_);
  while (true) {
    wake_.wait(lock, [this] { return stopped_ || Runnable() > 0; });
    if (stopped_) return;
    const bool large = RunnableLarge() > 0;
    std::deque<Task>& queue = large ? large_ : ordinary_;
    Task task = std::move(queue.front());
    queue.pop_front();
    ++running_;
    if (large) ++running_large_;

    lock.unlock();
    std::exchange(task, nullptr)();
    lock.lock();

    --running_;
    if (large) --running_large_;
  }
}

}  // namespace tarn::http
