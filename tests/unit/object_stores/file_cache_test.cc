#include "storage/cloud/file_cache.h"

#include <atomic>
#include <thread>

#include "base/bytes.h"
#include "support/files.h"
#include "support/matchers.h"

namespace tarn::storage {
namespace {

class FileCacheTest : public testing::Test {
 protected:
  Result<HeldPath> Hold(const std::string& key, std::size_t mib = 1, const Status& end = {}) {
    return cache_.Hold(key, [&](const FileCache::Take& take) -> Status {
      ++downloads_;
      TARN_TRY(take({.bytes = key, .object_size = mib * kMiB}));
      return end;
    });
  }

  std::vector<std::string> OnDisk() const {
    std::vector<std::string> copies;
    for (const auto& file : std::filesystem::directory_iterator(folder_)) {
      copies.push_back(ReadFile(file));
    }
    std::ranges::sort(copies);
    return copies;
  }

  using Names = std::vector<std::string>;

  TempDir dir_;
  std::filesystem::path folder_ = dir_.path() / "cache";
  FileCache cache_{folder_, 3 * kMiB};
  std::atomic<int> downloads_ = 0;
};

TEST_F(FileCacheTest, DropsTheLeastRecentlyUsedAndWhatAnEarlierRunLeft) {
  WriteFile(folder_ / "old", "old");
  for (const char* key : {"a", "b", "c", "a", "d"}) EXPECT_EQ(ReadFile(*Must(Hold(key))), key);
  EXPECT_EQ(OnDisk(), (Names{"a", "c", "d"}));
  EXPECT_EQ(downloads_, 4);
}

TEST_F(FileCacheTest, KeepsWhatIsHeldAndRefusesToGrowBeyondIt) {
  HeldPath held = Must(Hold("a", 2));
  for (const char* key : {"b", "c"}) Must(Hold(key));
  EXPECT_EQ(OnDisk(), (Names{"a", "c"}));
  EXPECT_THAT(Hold("d", 2), FailsWith(ErrorCode::kTooLarge, "--file-cache-size"));
  held.reset();
  EXPECT_THAT(Hold("d", 2), IsOk());
}

TEST_F(FileCacheTest, AForgottenCopyEndsWithItsLastHolder) {
  HeldPath held = Must(Hold("a"));
  cache_.Forget("a");
  Must(Hold("a"));
  EXPECT_EQ(OnDisk(), (Names{"a", "a"}));
  held.reset();
  EXPECT_EQ(OnDisk(), Names{"a"});
  Must(Hold("a"));
  EXPECT_EQ(downloads_, 2);
}

TEST_F(FileCacheTest, AFailedDownloadLeavesNothing) {
  EXPECT_THAT(Hold("a", 3, Fail(ErrorCode::kIo, "cut")), FailsWith(ErrorCode::kIo, "cut"));
  EXPECT_EQ(OnDisk(), Names());
  EXPECT_THAT(Hold("a", 3), IsOk());
}

TEST_F(FileCacheTest, FetchesAgainWhatWasRemovedFromTheDisk) {
  Must(Hold("a"));
  std::filesystem::remove_all(folder_);
  EXPECT_EQ(ReadFile(*Must(Hold("a"))), "a");
}

TEST_F(FileCacheTest, OneOfManyCallersDownloads) {
  {
    std::vector<std::jthread> threads(8);
    for (auto& thread : threads) {
      thread = std::jthread([&] { EXPECT_EQ(ReadFile(*Must(Hold("a"))), "a"); });
    }
  }
  EXPECT_EQ(downloads_, 1);
}

}  // namespace
}  // namespace tarn::storage
