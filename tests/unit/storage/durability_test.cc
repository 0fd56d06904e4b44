#include <cerrno>
#include <latch>
#include <mutex>

#include "local_disk_fixture.h"
#include "storage/folder.h"
#include "support/sync_hook.h"

namespace tarn::storage {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::ElementsAre;
using testing::IsSupersetOf;

class Durability : public LocalDiskFixture {
 protected:
  void TearDown() override { before_sync = nullptr; }

  // What creating `file` syncs, in order, relative to the test's folder.
  std::vector<std::string> SyncsOfCreating(std::string_view file) {
    std::vector<std::string> synced;
    auto outer = std::exchange(before_sync, [&](const fs::path& path) {
      synced.push_back(path.lexically_relative(Path("")));
      return 0;
    });
    Must(disk().Create(At(file), "x"));
    before_sync = std::move(outer);
    return synced;
  }

  void FailSyncsOf(std::string_view relative, int error) {
    before_sync = [target = Path(relative), error](const fs::path& path) {
      return path == target ? error : 0;
    };
  }

  bool FoldersHaveIdentities() const {
    Folder folder = Must(Folder::Root());
    for (const fs::path& name : Path("x").parent_path().relative_path()) {
      folder = Must(folder.OpenFolder(name));
      if (folder.identity().empty()) return false;
    }
    return true;
  }
};

TEST_F(Durability, SyncsTheFileAndEveryNewFolder) {
  EXPECT_THAT(SyncsOfCreating("a/b/f"), IsSupersetOf({".", "a", "a/b", "a/b/f"}));
}

TEST_F(Durability, ASecondFileTakesTwoSyncs) {
  if (!FoldersHaveIdentities()) GTEST_SKIP() << "This file system records no time of birth";
  Must(disk().Create(At("a/b/1"), "x"));
  EXPECT_THAT(SyncsOfCreating("a/b/2"), ElementsAre("a/b/2", "a/b"));
}

TEST_F(Durability, SyncsFoldersThatAnEngineMade) {
  fs::create_directories(Path("a/b"));
  EXPECT_THAT(SyncsOfCreating("a/b/f"), IsSupersetOf({".", "a"}));
}

TEST_F(Durability, SyncsAFolderAgainOnceItIsRemadeOrMoved) {
  Must(disk().Create(At("a/b/f"), "x"));
  fs::remove_all(Path("a/b"));
  EXPECT_THAT(SyncsOfCreating("a/b/f"), Contains("a"));
  fs::rename(Path("a/b"), Path("a/c"));
  EXPECT_THAT(SyncsOfCreating("a/c/g"), Contains("a"));
}

TEST_F(Durability, DoesNotRelyOnASyncThatAnotherCallHasYetToFinish) {
  std::vector<std::string> overtaking;
  before_sync = [&](const fs::path& path) {
    if (path == Path("a") && overtaking.empty()) overtaking = SyncsOfCreating("a/b/2");
    return 0;
  };
  Must(disk().Create(At("a/b/1"), "x"));
  EXPECT_THAT(overtaking, Contains("a"));
}

TEST_F(Durability, AFailedSyncLeavesNoFile) {
  for (const char* failing : {"a", "a/b/f", "a/b"}) {
    FailSyncsOf(failing, ENOSPC);
    EXPECT_THAT(disk().Create(At("a/b/f"), "x"), FailsWith(ErrorCode::kIo, "No space left"));
    EXPECT_FALSE(fs::exists(Path("a/b/f")));
  }
}

TEST_F(Durability, AFailedSyncIsTriedAgain) {
  FailSyncsOf("a", EIO);
  ASSERT_THAT(disk().Create(At("a/b/f"), "x"), FailsWith(ErrorCode::kIo));
  EXPECT_THAT(SyncsOfCreating("a/b/f"), Contains("a"));
}

TEST_F(Durability, TheSyncsOfAFileThatIsBegunAllRunAtOnce) {
  if (!FoldersHaveIdentities()) GTEST_SKIP() << "This file system records no time of birth";
  Must(disk().Create(At("first"), "x"));
  std::mutex mutex;
  std::vector<std::string> synced;
  std::latch all_and_the_test(5);
  before_sync = [&](const fs::path& path) {
    all_and_the_test.arrive_and_wait();
    const std::scoped_lock lock(mutex);
    synced.push_back(path.lexically_relative(Path("")));
    return 0;
  };
  Syncs syncs = Must(disk().BeginCreate(At("a/b/f"), "x"));
  EXPECT_EQ(Must(disk().Read(At("a/b/f"), 9)), "x");
  EXPECT_FALSE(syncs.EndWithin({}));
  all_and_the_test.count_down();
  EXPECT_THAT(syncs.Finish(), IsOk());
  EXPECT_THAT(synced, testing::UnorderedElementsAre(".", "a", "a/b", "a/b/f"));
  EXPECT_THAT(SyncsOfCreating("a/b/2"), ElementsAre("a/b/2", "a/b"));
}

TEST_F(Durability, AnyFailedSyncOfAFileThatIsBegunIsReportedAndTriedAgain) {
  Must(disk().Create(At("first"), "x"));
  for (const std::string failing : {"1", "2/b", "3/b/f"}) {
    const std::string top = failing.substr(0, 1);
    FailSyncsOf(failing, ENOSPC);
    Syncs syncs = Must(disk().BeginCreate(At(top + "/b/f"), "x"));
    EXPECT_THAT(syncs.Finish(), FailsWith(ErrorCode::kIo, "No space left"));
    EXPECT_THAT(syncs.Finish(), FailsWith(ErrorCode::kIo, "No space left"));
    EXPECT_THAT(SyncsOfCreating(top + "/b/g"), Contains(top));
  }
}

}  // namespace
}  // namespace tarn::storage
