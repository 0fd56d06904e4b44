#include <csignal>

#include <sys/resource.h>
#include <sys/stat.h>

#include "local_disk_fixture.h"

namespace tarn::storage {
namespace {

namespace fs = std::filesystem;

class LocalDiskTest : public LocalDiskFixture {
 protected:
  void ExpectEveryCallFails(const Location& file, ErrorCode code, const std::string& text) {
    SCOPED_TRACE(file.uri());
    EXPECT_THAT(disk().Read(file, 100), FailsWith(code, text));
    EXPECT_THAT(disk().Create(file, "x"), FailsWith(code, text));
    EXPECT_THAT(disk().MakeDurable(file), FailsWith(code, text));
    EXPECT_THAT(disk().Remove(file), FailsWith(code, text));
    EXPECT_THAT(disk().Exists(file), FailsWith(code, text));
    EXPECT_FALSE(disk().KnownToExist(file));
  }
};

TEST_F(LocalDiskTest, FollowsNoLinkAtAnyLevel) {
  WriteFile(Path("outside/a/b/f"), "kept");
  for (const std::string link : {"a", "a/b", "a/b/f"}) {
    fs::create_directories(Path("inside/" + link).parent_path());
    fs::create_symlink(Path("outside/" + link), Path("inside/" + link));
    ExpectEveryCallFails(At("inside/a/b/f"), ErrorCode::kForbidden,
                         "inside/" + link + ": it is a symbolic link");
    fs::remove(Path("inside/" + link));
  }
  EXPECT_EQ(ReadFile(Path("outside/a/b/f")), "kept");
}

TEST_F(LocalDiskTest, CreatesNothingThroughADanglingLink) {
  fs::create_symlink(Path("target"), Path("link"));
  ExpectEveryCallFails(At("link"), ErrorCode::kForbidden, "symbolic link");
  ExpectEveryCallFails(At("link/f"), ErrorCode::kForbidden, "symbolic link");
  EXPECT_FALSE(fs::exists(Path("target")));
}

TEST_F(LocalDiskTest, NoticesALinkSwappedForAFolderThatItKnows) {
  Must(disk().Create(At("a/f"), "x"));
  fs::rename(Path("a"), Path("moved"));
  fs::create_symlink(Path("moved"), Path("a"));
  ExpectEveryCallFails(At("a/f"), ErrorCode::kForbidden, "symbolic link");
}

TEST_F(LocalDiskTest, ReadsOnlyRegularFiles) {
  ASSERT_EQ(mkfifo(Path("fifo").c_str(), 0600), 0);
  fs::create_directory(Path("folder"));
  for (const char* name : {"fifo", "folder"}) {
    EXPECT_THAT(disk().Read(At(name), 100), FailsWith(ErrorCode::kInvalidArgument, "regular"));
    EXPECT_FALSE(Must(disk().Exists(At(name))));
    EXPECT_FALSE(disk().KnownToExist(At(name)));
  }
  ExpectEveryCallFails(At("fifo/f"), ErrorCode::kInvalidArgument, "Not a directory");
}

TEST_F(LocalDiskTest, RefusesImpossiblePaths) {
  WriteFile(Path("file"), "x");
  ExpectEveryCallFails(At("file/f"), ErrorCode::kInvalidArgument, "Not a directory");
  ExpectEveryCallFails(At("new/" + std::string(256, 'n')), ErrorCode::kInvalidArgument, "too long");
  ExpectEveryCallFails(Must(Location::Parse("s3://b/f")), ErrorCode::kUnsupported, "local disk");
  EXPECT_FALSE(fs::exists(Path("new")));
}

TEST_F(LocalDiskTest, RemovesHadoopsChecksumButNoFolder) {
  WriteFile(Path("a/f"), "x");
  WriteFile(Path("a/.f.crc"), "x");
  ASSERT_THAT(disk().Remove(At("a/f")), IsOk());
  EXPECT_THAT(disk().Remove(At("a")), FailsWith(ErrorCode::kInvalidArgument));
  EXPECT_TRUE(fs::is_empty(Path("a")));
}

TEST_F(LocalDiskTest, RemovesAFileWhoseChecksumCouldHaveNoName) {
  const Location file = At(std::string(255, 'n'));
  Must(disk().Create(file, "x"));
  EXPECT_THAT(disk().Remove(file), IsOk());
}

TEST_F(LocalDiskTest, AWriteThatRunsOutOfRoomLeavesNoFile) {
  rlimit usual{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &usual), 0);
  const rlimit tight{.rlim_cur = 1000, .rlim_max = usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  const Status created = disk().Create(At("f"), std::string(2000, 'x'));
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);

  EXPECT_THAT(created, FailsWith(ErrorCode::kIo, "File too large"));
  EXPECT_FALSE(fs::exists(Path("f")));
}

TEST_F(LocalDiskTest, KnowsOfAFileUntilSomeoneRemovesIt) {
  Must(disk().Create(At("a/f"), "x"));
  if (!disk().KnownToExist(Must(Location::Parse(fs::canonical("/proc/self/exe").native())))) {
    GTEST_SKIP() << "This kernel cannot look a name up without I/O";
  }
  EXPECT_TRUE(disk().KnownToExist(At("a/f")));
  fs::remove(Path("a/f"));
  EXPECT_FALSE(disk().KnownToExist(At("a/f")));
}

}  // namespace
}  // namespace tarn::storage
