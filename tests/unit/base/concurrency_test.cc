#include <atomic>
#include <latch>
#include <numeric>
#include <stdexcept>
#include <thread>
#include <vector>

#include <gtest/gtest.h>

#include "base/background_task.h"
#include "base/batcher.h"
#include "base/keyed_mutex.h"
#include "base/memo.h"
#include "support/threads.h"

namespace tarn {
namespace {

constexpr std::chrono::hours kForever{1};

using Batch = std::span<int* const>;

// Queues jobs 1 to `count` in order while job 0 runs, then lets them all go.
template <class Run>
void QueueBehindOne(int count, const Run& run) {
  Batcher<int> batcher;
  std::latch open(1);
  std::vector<std::jthread> threads;
  for (int i = 0; i <= count; ++i) {
    threads.emplace_back([&, job = i]() mutable {
      batcher.Join("key", job, [&](Batch batch) {
        open.wait();
        run(batch);
      });
    });
    Await([&] { return batcher.Pending("key") == threads.size(); });
  }
  open.count_down();
  threads.clear();
  EXPECT_EQ(batcher.Pending("key"), 0);
}

TEST(Batcher, WaitingJobsShareBoundedBatchesInOrderOfArrival) {
  constexpr int kMax = Batcher<int>::kMaxBatch;
  std::vector<std::size_t> sizes;
  std::vector<int> order;
  QueueBehindOne(kMax + 2, [&](Batch batch) {
    sizes.push_back(batch.size());
    for (const int* job : batch) order.push_back(*job);
  });
  std::vector<int> arrival(kMax + 3);
  std::ranges::iota(arrival, 0);
  EXPECT_EQ(sizes, (std::vector<std::size_t>{1, kMax, 2}));
  EXPECT_EQ(order, arrival);
}

TEST(Batcher, KeysDoNotWaitForEachOther) {
  Batcher<int> batcher;
  int job = 0;
  batcher.Join("a", job, [&](Batch) { batcher.Join("b", job, [](Batch inner) { ++*inner[0]; }); });
  EXPECT_EQ(job, 1);
}

TEST(Batcher, ARunThatThrowsLeavesTheQueue) {
  Batcher<int> batcher;
  int job = 0;
  EXPECT_THROW(batcher.Join("key", job, [](Batch) { throw std::bad_alloc(); }), std::bad_alloc);
  EXPECT_EQ(batcher.Pending("key"), 0);
}

TEST(KeyedMutex, ExcludesWhateverTheOrderAndRepetitionOfKeys) {
  constexpr int kRounds = 500;
  KeyedMutex mutex;
  int count = 0;
  const auto add = [&](const std::vector<std::string>& keys) {
    for (int i = 0; i < kRounds; ++i) {
      const auto guard = mutex.Lock(keys);
      const int seen = count;
      if (i % 50 == 0) std::this_thread::yield();
      count = seen + 1;
    }
  };
  {
    const std::jthread forwards([&] { add({"a", "b"}); });
    const std::jthread backwards([&] { add({"b", "a"}); });
    add({"b", "b"});
  }
  EXPECT_EQ(count, 3 * kRounds);
}

TEST(BackgroundTask, RunNowWaitsForAPassThatStartsAfterIt) {
  std::atomic<int> input = 0;
  std::atomic<int> output = 0;
  BackgroundTask task(kForever, [&](const std::stop_token&) { output = input.load(); });
  for (int i = 1; i <= 20; ++i) {
    input = i;
    task.RunNow(kForever);
    ASSERT_EQ(output, i);
  }
}

TEST(BackgroundTask, GoesOnAfterAPassThrows) {
  std::atomic<int> passes = 0;
  BackgroundTask task(kForever, [&](const std::stop_token&) {
    if (++passes == 1) throw std::runtime_error("first pass");
  });
  Await([&] { return passes == 1; });
  task.RunNow(kForever);
  EXPECT_EQ(passes, 2);
}

TEST(BackgroundTask, ALongPassOutlastsPatienceAndEndsWithTheTask) {
  std::latch started(1);
  std::atomic<bool> ended = false;
  {
    BackgroundTask task(kForever, [&](const std::stop_token& stop) {
      started.count_down();
      Await([&] { return stop.stop_requested(); });
      ended = true;
    });
    started.wait();
    task.RunNow(std::chrono::milliseconds(0));
    EXPECT_FALSE(ended);
  }
  EXPECT_TRUE(ended);
}

TEST(Memo, MakesAValueOnceAndFindDoesNotWaitForIt) {
  Memo memo;
  SharedBytes rival_got;
  std::jthread rival;
  const SharedBytes made = memo.FindOrMake("name", [&] {
    rival = std::jthread([&] { rival_got = memo.FindOrMake("name", [] { return "second"; }); });
    EXPECT_EQ(memo.Find("name"), nullptr);
    return "first";
  });
  rival.join();
  EXPECT_EQ(*made, "first");
  EXPECT_EQ(rival_got, made);
  EXPECT_EQ(memo.Find("name"), made);
  EXPECT_EQ(memo.Find("other"), nullptr);
}

}  // namespace
}  // namespace tarn
