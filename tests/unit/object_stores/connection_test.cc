#include "storage/cloud/connection.h"

#include <latch>
#include <thread>

#include "support/matchers.h"

namespace tarn::storage {
namespace {

using enum ErrorCode;
using testing::Return;

class MockClient final : public CloudClient {
 public:
  MOCK_METHOD(Result<ObjectPiece>, Get, (const CloudObject&, std::uint64_t, std::size_t));
  MOCK_METHOD(Result<std::string>, WriteIdOf, (const CloudObject&));
  MOCK_METHOD(Status, Put, (const CloudObject&, const std::string&, std::string_view));
  MOCK_METHOD(Status, PutParts, (const CloudObject&, const std::string&, const Pieces&));
  MOCK_METHOD(Status, Delete, (const CloudObject&));
  MOCK_METHOD(Result<FolderListing>, List, (const CloudObject&));
};

class CloudConnectionTest : public testing::Test {
 protected:
  MockClient& client() { return static_cast<MockClient&>(cloud_.client()); }

  CloudConnection cloud_{std::make_unique<MockClient>(), {{"s3.secret-access-key", "hunter2"}}};
  const Location file_ = Must(Location::Parse("s3://b/f"));
};

TEST_F(CloudConnectionTest, ATakenPlaceIsAFaultUnlessItsWriterIsKnown) {
  EXPECT_CALL(client(), Put).WillRepeatedly(Return(Fail(kAlreadyExists, "412")));
  for (const ErrorCode code : {kNotFound, kForbidden, kIo}) {
    EXPECT_CALL(client(), WriteIdOf).WillOnce(Return(Fail(code, "no")));
    EXPECT_THAT(cloud_.Create(file_, "x"), FailsWith(kIo));
  }
}

TEST_F(CloudConnectionTest, ADownloadIsOfOneWholeVersion) {
  const ObjectPiece first{std::string(kCloudPieceBytes, 'x'), kCloudPieceBytes + 2, "1"};
  for (const ObjectPiece& second : {ObjectPiece{"xx", first.object_size, "2"},
                                    ObjectPiece{"x", first.object_size, "1"}, ObjectPiece()}) {
    EXPECT_CALL(client(), Get).WillOnce(Return(first)).WillOnce(Return(second));
    EXPECT_THAT(cloud_.Download(file_, [](const ObjectPiece&) { return Status(); }),
                FailsWith(kIo, "changed"));
  }
}

TEST_F(CloudConnectionTest, AnErrorNamesTheFileAndNoSecret) {
  EXPECT_CALL(client(), Delete).WillOnce(Return(Fail(kForbidden, "hunter2 is\nwrong")));
  EXPECT_EQ(cloud_.Remove(file_).error().message, "Cannot remove s3://b/f: (hidden) is\\x0awrong");
}

TEST_F(CloudConnectionTest, NeverSendsARequestForTheBucketItself) {
  EXPECT_CALL(client(), Delete).Times(0);
  EXPECT_THAT(cloud_.Remove(Must(Location::Parse("s3://b"))), IsOk());
}

TEST_F(CloudConnectionTest, FewCallsWaitForACloudThatGivesNoAnswer) {
  EXPECT_CALL(client(), Delete).WillOnce(Return(Fail(kIo, "timeout"))).WillOnce(Return(Status()));
  EXPECT_THAT(cloud_.Remove(file_), FailsWith(kIo));
  std::latch waiting(4);
  std::latch answer(1);
  EXPECT_CALL(client(), WriteIdOf).Times(4).WillRepeatedly([&](const CloudObject&) {
    waiting.count_down();
    answer.wait();
    return "";
  });
  {
    std::vector<std::jthread> threads(4);
    for (auto& thread : threads) thread = std::jthread([&] { Must(cloud_.Exists(file_)); });
    waiting.wait();
    EXPECT_THAT(cloud_.Remove(file_), FailsWith(kOverloaded));
    answer.count_down();
  }
  EXPECT_THAT(cloud_.Remove(file_), IsOk());
}

}  // namespace
}  // namespace tarn::storage
