#include "scan/spare_threads.h"

#include <atomic>
#include <latch>
#include <stdexcept>
#include <thread>
#include <vector>

#include <gmock/gmock.h>

#include "support/matchers.h"

namespace tarn::scan {
namespace {

// Of work that has no refusals.
void CallEach(SpareThreads& threads, std::size_t count, std::size_t wanted,
              const std::function<void(std::size_t)>& work) {
  Must(threads.ForEach(count, wanted, [&](std::size_t index) {
    work(index);
    return Status();
  }));
}

// Returns only if it gets a second thread.
void MeetOnTwoThreads(SpareThreads& threads) {
  std::latch both(2);
  CallEach(threads, 2, 1, [&](std::size_t /*index*/) { both.arrive_and_wait(); });
}

TEST(SpareThreadsTest, CallsOnceWithEachIndex) {
  SpareThreads threads(3);
  std::vector<int> calls(1000);
  CallEach(threads, calls.size(), 100, [&](std::size_t index) { ++calls[index]; });
  EXPECT_THAT(calls, testing::Each(1));
}

TEST(SpareThreadsTest, StopsAtAFailureAndGivesTheFirst) {
  SpareThreads threads(3);
  std::atomic<int> calls = 0;
  const Status outcome = threads.ForEach(1000, 3, [&](std::size_t index) -> Status {
    ++calls;
    if (index < 10) return {};
    return Fail(index == 10 ? ErrorCode::kNotFound : ErrorCode::kIo, "No file {}", index);
  });
  EXPECT_THAT(outcome, FailsWith(ErrorCode::kNotFound));
  EXPECT_LE(calls, 10 + 4);
}

TEST(SpareThreadsTest, WorksAloneWhileAllAreLent) {
  SpareThreads threads(1);
  std::atomic<int> on_own_thread = 0;
  CallEach(threads, 2, 1, [&](std::size_t /*index*/) {
    const std::thread::id own = std::this_thread::get_id();
    CallEach(threads, 50, 1, [&](std::size_t /*index*/) {
      if (std::this_thread::get_id() == own) ++on_own_thread;
      std::this_thread::yield();
    });
  });
  EXPECT_EQ(on_own_thread, 100);
}

TEST(SpareThreadsTest, GetsItsThreadsBackEvenAfterAnException) {
  SpareThreads threads(1);
  MeetOnTwoThreads(threads);
  const auto fail = [](std::size_t /*index*/) { throw std::runtime_error("failed"); };
  EXPECT_THROW(CallEach(threads, 2, 1, fail), std::runtime_error);
  MeetOnTwoThreads(threads);
}

}  // namespace
}  // namespace tarn::scan
