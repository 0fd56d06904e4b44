#include "scan/spare_threads.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

#include "base/on_exit.h"

namespace tarn::scan {
namespace {

constexpr std::ptrdiff_t kMaxSpareThreads = 7;

}  // namespace

SpareThreads::SpareThreads()
    : SpareThreads(std::clamp<std::ptrdiff_t>(
          std::ptrdiff_t{std::thread::hardware_concurrency()} - 1, 0, kMaxSpareThreads)) {}

Status SpareThreads::ForEach(std::size_t count, std::size_t wanted,
                             const std::function<Status(std::size_t)>& work) {
  std::vector<Status> outcomes(count);
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      outcomes[index] = work(index);
      if (!outcomes[index]) next = count;
    }
  };
  std::ptrdiff_t borrowed = 0;
  const OnExit give_back([&] { free_.release(borrowed); });
  std::vector<std::future<void>> helpers;
  while (helpers.size() < wanted && helpers.size() + 1 < count && free_.try_acquire()) {
    ++borrowed;
    // If the system has no thread to give, this policy defers the call, which then finds no work.
    helpers.push_back(std::async(std::launch::async | std::launch::deferred, drain));
  }
  drain();
  for (std::future<void>& helper : helpers) helper.get();
  for (const Status& outcome : outcomes) TARN_TRY(outcome);
  return {};
}

}  // namespace tarn::scan
