#include <atomic>
#include <memory>
#include <thread>

#include "backends.h"
#include "base/bytes.h"
#include "base/crypto.h"
#include "support/files.h"
#include "support/matchers.h"

namespace tarn::storage {
namespace {

class ObjectStoreContract : public testing::TestWithParam<std::string> {
 protected:
  ObjectStore& store() { return backend_->store(); }
  Location At(std::string_view path) const { return backend_->At(path); }

  // Pieces of an odd size, and then `end`.
  static Pieces PiecesOf(std::string_view bytes, Result<std::string> end = "") {
    return [bytes, end = std::move(end)]() mutable -> Result<std::string> {
      const std::string piece(bytes.substr(0, 700'001));
      bytes.remove_prefix(piece.size());
      return piece.empty() ? end : piece;
    };
  }

 private:
  std::unique_ptr<StoreUnderTest> backend_ = OpenStoreUnderTest(GetParam());
};

INSTANTIATE_TEST_SUITE_P(Stores, ObjectStoreContract, testing::ValuesIn(StoreKinds()),
                         [](const auto& each) { return each.param; });

TEST_P(ObjectStoreContract, ReadsWhatWasCreated) {
  for (const std::string& bytes :
       {std::string(), std::string("a\0b", 3), std::string(3'000'000, 'x')}) {
    const Location file = At(fmt::format("new/a%20 é/{}", bytes.size()));
    ASSERT_THAT(store().Create(file, bytes), IsOk());
    EXPECT_EQ(Must(store().Read(file, bytes.size())), bytes);
    EXPECT_TRUE(Must(store().Exists(file)));
  }
}

TEST_P(ObjectStoreContract, TakesNamesLiterally) {
  const auto names = {"a b", "a+b",   "a%20b",    "a%2Fb",  "a?b=c",
                      "a#b", "a&b;c", "a=b/*[c]", "a'\"<b>"};
  for (const char* name : names) ASSERT_THAT(store().Create(At(name), name), IsOk()) << name;
  for (const char* name : names) EXPECT_EQ(Must(store().Read(At(name), 100)), name);
  for (const char* name : {"a", "a/b"}) EXPECT_FALSE(Must(store().Exists(At(name)))) << name;
}

TEST_P(ObjectStoreContract, ListsOneLevelOfAFolder) {
  for (const char* name : {"f/a b+é", "f/<&>", "f/in/1", "f/in/deep/2", "f/k=%2F/3", "f2/other"}) {
    Must(store().Create(At(name), "x"));
  }
  const FolderListing listing = Must(store().List(At("f")));
  const auto file = [](const char* name) {
    const Timestamp now = SystemClock().Now();
    constexpr std::chrono::hours kSlack{1};
    return testing::FieldsAre(name, 1,
                              testing::AllOf(testing::Gt(now - kSlack), testing::Lt(now + kSlack)));
  };
  EXPECT_THAT(listing.files, testing::UnorderedElementsAre(file("a b+é"), file("<&>")));
  EXPECT_THAT(listing.folders, testing::UnorderedElementsAre("in", "k=%2F"));
  EXPECT_THAT(Must(store().List(*At("f").Parent())).folders, testing::Contains("f2"));
  EXPECT_THAT(Must(store().List(At("missing"))).files, testing::IsEmpty());
}

// The sizes lie around those of a cloud's parts.
TEST_P(ObjectStoreContract, CreatesAFileFromPieces) {
  for (const std::size_t size : {0UZ, 1'000'000UZ, 8 * kMiB, (16 * kMiB) + 1}) {
    const std::string bytes = RandomBytes(size);
    const Location file = At(std::to_string(size));
    ASSERT_THAT(store().CreateInPieces(file, PiecesOf(bytes)), IsOk());
    EXPECT_TRUE(Must(store().Read(file, size)) == bytes) << size;
    EXPECT_TRUE(ReadFile(*Must(store().LocalPath(file))) == bytes) << size;
  }
}

TEST_P(ObjectStoreContract, PiecesNeverReplaceAFile) {
  Must(store().Create(At("f"), "first"));
  const std::string large(9 * kMiB, 'x');
  EXPECT_THAT(store().CreateInPieces(At("f"), PiecesOf(large)),
              FailsWith(ErrorCode::kAlreadyExists));
  EXPECT_EQ(Must(store().Read(At("f"), 100)), "first");
}

TEST_P(ObjectStoreContract, PiecesThatFailLeaveNoFile) {
  for (const std::size_t size : {1UZ, 9 * kMiB}) {
    const std::string bytes(size, 'x');
    EXPECT_THAT(store().CreateInPieces(At("f"), PiecesOf(bytes, Fail(ErrorCode::kIo, "gone"))),
                FailsWith(ErrorCode::kIo, "gone"));
    EXPECT_FALSE(Must(store().Exists(At("f"))));
  }
}

TEST_P(ObjectStoreContract, ALocalPathFollowsAFileThatIsMadeAnew) {
  for (const char* bytes : {"first", "second"}) {
    Must(store().Create(At("f"), bytes));
    EXPECT_EQ(ReadFile(*Must(store().LocalPath(At("f")))), bytes);
    Must(store().Remove(At("f")));
  }
}

TEST_P(ObjectStoreContract, RefusesToReadPastTheLimit) {
  Must(store().Create(At("f"), "1234"));
  EXPECT_THAT(store().Read(At("f"), 3), FailsWith(ErrorCode::kTooLarge));
}

TEST_P(ObjectStoreContract, NeverReplacesAFile) {
  Must(store().Create(At("f"), "first"));
  for (const char* bytes : {"second", "first"}) {
    EXPECT_THAT(store().Create(At("f"), bytes), FailsWith(ErrorCode::kAlreadyExists));
  }
  Must(store().Create(At("empty"), ""));
  EXPECT_THAT(store().Create(At("empty"), "x"), FailsWith(ErrorCode::kAlreadyExists));
  EXPECT_EQ(Must(store().Read(At("f"), 100)), "first");
}

TEST_P(ObjectStoreContract, MissingFilesAreMissingToEveryCall) {
  for (const char* path : {"missing", "no/such/folder"}) {
    const Location file = At(path);
    EXPECT_THAT(store().Read(file, 100), FailsWith(ErrorCode::kNotFound, path));
    EXPECT_THAT(store().LocalPath(file), FailsWith(ErrorCode::kNotFound));
    EXPECT_FALSE(Must(store().Exists(file)));
    EXPECT_FALSE(store().KnownToExist(file));
    EXPECT_THAT(store().Remove(file), IsOk());
  }
}

TEST_P(ObjectStoreContract, RemovesOnlyTheNamedFile) {
  Must(store().Create(At("a/1"), "x"));
  Must(store().Create(At("a/2"), "x"));
  ASSERT_THAT(store().Remove(At("a/1")), IsOk());
  EXPECT_FALSE(Must(store().Exists(At("a/1"))));
  EXPECT_FALSE(store().KnownToExist(At("a/1")));
  EXPECT_TRUE(Must(store().Exists(At("a/2"))));
}

TEST_P(ObjectStoreContract, AFolderIsNotAFile) {
  Must(store().Create(At("a/1"), "x"));
  EXPECT_FALSE(Must(store().Exists(At("a"))));
  EXPECT_FALSE(store().KnownToExist(At("a")));
}

TEST_P(ObjectStoreContract, OneOfRacingCreatorsWins) {
  const Location file = At("a/b/c/f");
  std::atomic<int> winner = -1;
  std::atomic<int> losers = 0;
  {
    std::vector<std::jthread> threads(8);
    for (int i = 0; i < 8; ++i) {
      threads[i] = std::jthread([&, i] {
        const Status created = store().Create(file, std::to_string(i));
        if (created) winner = i;
        if (FailedWith(created, ErrorCode::kAlreadyExists)) ++losers;
      });
    }
  }
  EXPECT_EQ(losers, 7);
  EXPECT_EQ(Must(store().Read(file, 100)), std::to_string(winner));
}

}  // namespace
}  // namespace tarn::storage
