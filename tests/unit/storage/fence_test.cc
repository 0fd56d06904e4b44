#include "storage/fence.h"

#include "support/files.h"
#include "support/matchers.h"

namespace tarn::storage {
namespace {

namespace fs = std::filesystem;

class FenceTest : public testing::Test {
 protected:
  std::string Path(std::string_view relative) const { return folder_.path() / relative; }

  Result<Fence> Allow(std::vector<std::string> roots,
                      std::string_view private_dir = "data/private") const {
    for (std::string& root : roots) root = "file:" + Path(root);
    return Fence::Make(roots, Path(private_dir));
  }

  void Link(std::string_view link, std::string_view target) const {
    fs::create_directories(Path(target));
    fs::create_directory_symlink(Path(target), Path(link));
  }

  std::string Admitted(const Fence& fence, std::string_view relative) const {
    return std::string(Must(fence.Admit(Path(relative))).path());
  }

 private:
  TempDir folder_;
};

TEST_F(FenceTest, AdmitsOnlyWhatIsUnderARoot) {
  const Fence fence = Must(Allow({"a", "b/c"}));
  EXPECT_EQ(Admitted(fence, "a"), Path("a"));
  EXPECT_EQ(Admitted(fence, "b//c/f/"), Path("b/c/f"));
  for (const std::string& uri : {Path("ab"), Path("b"), "s3://bucket" + Path("a")}) {
    EXPECT_THAT(fence.Admit(uri), FailsWith(ErrorCode::kForbidden, uri));
    EXPECT_THAT(fence.Admit(uri), FailsWith(ErrorCode::kForbidden, "--allow-location"));
  }
  EXPECT_THAT(fence.Admit(Path("a/../b")), FailsWith(ErrorCode::kInvalidArgument, "'..'"));
}

TEST_F(FenceTest, GivesAFileUnderALinkedRootOneName) {
  Link("link", "real");
  const Fence fence = Must(Allow({"link/not-yet"}));
  EXPECT_EQ(Admitted(fence, "link/not-yet/f"), Path("real/not-yet/f"));
  EXPECT_EQ(Admitted(fence, "real/not-yet/f"), Path("real/not-yet/f"));
  EXPECT_THAT(fence.Admit(Path("real/other")), FailsWith(ErrorCode::kForbidden));
}

TEST_F(FenceTest, TranslatesALinkedRootInsideAnotherRoot) {
  Link("z", "a");
  Link("a/link", "real");
  const Fence fence = Must(Allow({"z", "a/link", ""}));
  EXPECT_EQ(Admitted(fence, "a/link/f"), Path("real/f"));
  EXPECT_EQ(Admitted(fence, "z/f"), Path("a/f"));
}

TEST_F(FenceTest, KeepsThePrivateFolderOutUnderEitherName) {
  Link("link", "data");
  for (const Fence& fence : {Must(Allow({"", "link"})), Must(Allow({""}, "link/private"))}) {
    for (const char* path : {"data/private", "data/private/key", "link/private/key"}) {
      EXPECT_THAT(fence.Admit(Path(path)), FailsWith(ErrorCode::kForbidden, "private folder"));
    }
    EXPECT_THAT(fence.Admit(Path("data/private-not")), IsOk());
  }
}

TEST_F(FenceTest, AdmitsOpenBucketsAndRootsInOthers) {
  const Fence fence =
      Must(Fence::Make(std::vector<std::string>{"gs://theirs/lent"}, Path("private"),
                       [](std::string_view bucket) { return bucket == "ours"; }));
  for (const char* uri : {"gs://ours", "gs://ours/", "gs://ours/a/b/", "gs://theirs/lent/a"}) {
    EXPECT_THAT(fence.Admit(uri), IsOk()) << uri;
  }
  for (const char* uri : {"gs://ours-not/a", "gs://theirs/kept"}) {
    EXPECT_THAT(fence.Admit(uri), FailsWith(ErrorCode::kForbidden, "buckets create"));
  }
  EXPECT_THAT(fence.Admit("s3://ours/a"), FailsWith(ErrorCode::kForbidden));
  EXPECT_THAT(fence.Admit("gs://ours/a//b"), FailsWith(ErrorCode::kInvalidArgument, "doubled"));
}

TEST_F(FenceTest, RefusesUnusableRoots) {
  Link("link", "data/private");
  EXPECT_THAT(Allow({"data/private/a"}), FailsWith(ErrorCode::kInvalidArgument, "private folder"));
  EXPECT_THAT(Allow({"link"}), FailsWith(ErrorCode::kInvalidArgument, "private folder"));
  EXPECT_THAT(Fence::Make(std::vector<std::string>{"hdfs://bucket"}, Path("private")),
              FailsWith(ErrorCode::kUnsupported, "local disk"));
  EXPECT_THAT(Fence::Make(std::vector<std::string>{"relative"}, Path("private")),
              FailsWith(ErrorCode::kInvalidArgument, "absolute"));
}

}  // namespace
}  // namespace tarn::storage
