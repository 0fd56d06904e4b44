#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <vector>

#include <pthread.h>

#include "http/options.h"

namespace tarn::http {

enum class Lane : std::uint8_t { kOrdinary, kLarge };

// Threads for work that blocks, started as they are needed. Thread-safe.
class WorkerPool {
 public:
  using Task = std::move_only_function<void()>;

  explicit WorkerPool(const Limits& limits) : limits_(limits) {}
  ~WorkerPool() { Stop(); }

  // False if the task will never run: too many are waiting, or the pool has stopped.
  [[nodiscard]] bool Submit(Lane lane, Task task);

  // Waits for the tasks that are running, and drops those that are not.
  void Stop();

 private:
  // These need the mutex.
  std::size_t RunnableLarge() const;
  std::size_t Runnable() const { return ordinary_.size() + RunnableLarge(); }
  void StartThread();

  void Work();

  const Limits& limits_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<Task> ordinary_;
  std::deque<Task> large_;
  std::vector<pthread_t> threads_;
  std::size_t running_ = 0;
  std::size_t running_large_ = 0;
  bool stopped_ = false;
};

}  // namespace tarn::http
