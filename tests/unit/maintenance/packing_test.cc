#include "maintenance/packing.h"

#include <limits>
#include <random>
#include <set>

#include "support/matchers.h"

namespace tarn::maintenance {
namespace {

constexpr std::int64_t kTarget = 512 * kMiB;

scan::FileTask NewFile(std::int64_t bytes, iceberg::PartitionValue partition = {}) {
  static int made = 0;
  iceberg::ManifestEntry entry{.sequence_number = ++made,
                               .file = {.path = std::to_string(made),
                                        .partition = {{1000, std::move(partition)}},
                                        .record_count = 100,
                                        .file_size_in_bytes = bytes}};
  return {.data = {.entry = std::make_shared<iceberg::ManifestEntry>(std::move(entry))}};
}

TEST(Packing, BinsHoldSmallFilesOfOnePartitionOnceAndFitTheTarget) {
  for (unsigned seed = 0; seed < 50; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937_64 dice(seed);
    std::vector<scan::FileTask> tasks;
    while (tasks.size() < 60) {
      tasks.push_back(NewFile(static_cast<std::int64_t>(dice() % (kTarget >> (dice() % 12))),
                              static_cast<std::int32_t>(dice() % 3)));
    }
    std::set<std::string> packed;
    for (const Bin& bin : PackBins(tasks, kTarget, Rules().Thorough())) {
      EXPECT_GT(bin.tasks.size(), 1);
      EXPECT_LE(bin.bytes, kTarget);
      for (const scan::FileTask& task : bin.tasks) {
        EXPECT_TRUE(IsSmallFile(task.data.file(), kTarget));
        EXPECT_EQ(task.data.file().partition, bin.tasks.front().data.file().partition);
        EXPECT_TRUE(packed.insert(task.data.file().path).second);
      }
    }
    EXPECT_GT(packed.size(), 40);
  }
}

TEST(Packing, ZeroesAndNotANumberArePartitionsOfTheirOwn) {
  std::vector<scan::FileTask> tasks;
  for (const double key : {0.0, -0.0, std::numeric_limits<double>::quiet_NaN()}) {
    tasks.append_range(std::array{NewFile(1, key), NewFile(1, key)});
  }
  EXPECT_EQ(PackBins(tasks, kTarget, Rules().Thorough()).size(), 3);
}

TEST(Packing, APolicyWritesAStreamsRowsOnlyAFewTimes) {
  constexpr std::int64_t kFileBytes = 20 * kKiB;
  constexpr int kFiles = 8640;
  std::vector<scan::FileTask> tasks;
  std::int64_t rewritten = 0;
  for (int file = 1; file <= kFiles; ++file) {
    tasks.push_back(NewFile(kFileBytes));
    if (file % 60 != 0) continue;
    for (const Bin& bin : PackBins(tasks, kTarget, Rules())) {
      std::erase_if(tasks, [&](const scan::FileTask& task) {
        return std::ranges::any_of(
            bin.tasks, [&](const auto& packed) { return packed.data.entry == task.data.entry; });
      });
      tasks.push_back(NewFile(bin.bytes));
      rewritten += bin.bytes;
    }
    ASSERT_LE(tasks.size(), 10);
  }
  EXPECT_LT(rewritten, 8 * kFiles * kFileBytes);
}

}  // namespace
}  // namespace tarn::maintenance
