#pragma once

#include <cstddef>
#include <functional>
#include <semaphore>

#include "base/result.h"

namespace tarn::scan {

// Lends threads to loops, up to a number that all of them share, so that many plans at once take no
// more of the machine than their requests' own threads and one set of these. Thread-safe.
class SpareThreads {
 public:
  // One fewer than the cores, up to 7.
  SpareThreads();
  explicit SpareThreads(std::ptrdiff_t threads) : free_(threads) {}

  // Calls `work` once with each index below `count`, in no order, on the calling thread and up to
  // `wanted` more. It never waits for a thread to be free, and returns when all calls have. After a
  // failure it begins no more, and gives that of the lowest index.
  Status ForEach(std::size_t count, std::size_t wanted,
                 const std::function<Status(std::size_t)>& work);

 private:
  std::counting_semaphore<> free_;
};

}  // namespace tarn::scan
