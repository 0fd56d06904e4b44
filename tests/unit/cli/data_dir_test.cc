#include "cli/server/data_dir.h"

#include <gmock/gmock.h>

#include "support/files.h"
#include "support/matchers.h"

namespace tarn::cli {
namespace {

namespace fs = std::filesystem;

class DataDirTest : public testing::Test {
 protected:
  TempDir temp_;
  const fs::path path_ = temp_.path() / "new/data";
  const fs::path server_file_ = path_ / "private/server.json";
  const ServerInfo info_{.endpoint = {{"::1", 8181}, {"pin"}},
                         .url = "http://[::1]:8181",
                         .secret = "secret",
                         .project = "p"};
};

TEST_F(DataDirTest, ThePrivateFolderIsMadeOrTightenedForItsOwnerAlone) {
  ASSERT_THAT(DataDir::Claim(path_), IsOk());
  EXPECT_EQ(fs::status(path_ / "private").permissions(), fs::perms::owner_all);
  fs::permissions(path_ / "private", fs::perms::all);
  ASSERT_THAT(DataDir::Claim(path_), IsOk());
  EXPECT_EQ(fs::status(path_ / "private").permissions(), fs::perms::owner_all);
}

TEST_F(DataDirTest, AServerIsFoundOnlyWhileAnnounced) {
  DataDir dir = Must(DataDir::Claim(path_));
  ASSERT_THAT(dir.Announce(info_), IsOk());
  EXPECT_EQ(fs::status(server_file_).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  const ServerInfo found = Must(FindServer(path_));
  EXPECT_EQ(found.endpoint.address, info_.endpoint.address);
  EXPECT_EQ(found.endpoint.pins, info_.endpoint.pins);
  EXPECT_EQ(found.secret, "secret");
  EXPECT_EQ(found.project, "p");

  dir.Withdraw();
  EXPECT_FALSE(fs::exists(server_file_));
  EXPECT_THAT(FindServer(path_), FailsWith(ErrorCode::kNotFound, "No server is running"));
}

TEST_F(DataDirTest, ASecondServerIsRefusedAndDisturbsNothing) {
  DataDir first = Must(DataDir::Claim(path_));
  ASSERT_THAT(first.Announce(info_), IsOk());
  EXPECT_THAT(DataDir::Claim(path_), FailsWith(ErrorCode::kAlreadyExists, "http://[::1]:8181"));
  EXPECT_THAT(FindServer(path_), IsOk());
}

TEST_F(DataDirTest, ACrashedServerIsNotFoundEvenWhileItsSuccessorStarts) {
  ASSERT_THAT(Must(DataDir::Claim(path_)).Announce(info_), IsOk());
  ASSERT_TRUE(fs::exists(server_file_));
  EXPECT_THAT(FindServer(path_), FailsWith(ErrorCode::kNotFound));
  const DataDir successor = Must(DataDir::Claim(path_));
  EXPECT_THAT(FindServer(path_), FailsWith(ErrorCode::kNotFound));
}

TEST_F(DataDirTest, AFileInItsPlaceIsNamed) {
  WriteFile(path_, "");
  EXPECT_THAT(DataDir::Claim(path_), FailsWith(ErrorCode::kIo, path_.string()));
}

}  // namespace
}  // namespace tarn::cli
