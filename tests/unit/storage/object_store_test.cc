#include "storage/object_store.h"

#include <atomic>
#include <memory>
#include <thread>

#include "storage/local_disk.h"
#include "support/files.h"
#include "support/matchers.h"

namespace tarn::storage {
namespace {

struct LocalDiskBackend {
  std::string Root() const { return folder.path(); }

  TempDir folder;
  LocalDisk store;
};

template <class Backend>
class ObjectStoreContract : public testing::Test {
 protected:
  ObjectStore& store() { return backend_.store; }

  Location At(std::string_view path) const {
    return Must(Location::Parse(fmt::format("{}/{}", backend_.Root(), path)));
  }

 private:
  Backend backend_;
};

TYPED_TEST_SUITE(ObjectStoreContract, testing::Types<LocalDiskBackend>);

TYPED_TEST(ObjectStoreContract, ReadsWhatWasCreated) {
  for (const std::string& bytes :
       {std::string(), std::string("a\0b", 3), std::string(3'000'000, 'x')}) {
    const Location file = this->At(fmt::format("new/a%20 é/{}", bytes.size()));
    ASSERT_THAT(this->store().Create(file, bytes), IsOk());
    EXPECT_EQ(Must(this->store().Read(file, bytes.size())), bytes);
    EXPECT_TRUE(Must(this->store().Exists(file)));
  }
}

TYPED_TEST(ObjectStoreContract, RefusesToReadPastTheLimit) {
  Must(this->store().Create(this->At("f"), "1234"));
  EXPECT_THAT(this->store().Read(this->At("f"), 3), FailsWith(ErrorCode::kTooLarge));
}

TYPED_TEST(ObjectStoreContract, NeverReplacesAFile) {
  Must(this->store().Create(this->At("f"), "first"));
  EXPECT_THAT(this->store().Create(this->At("f"), "second"), FailsWith(ErrorCode::kAlreadyExists));
  EXPECT_EQ(Must(this->store().Read(this->At("f"), 100)), "first");
}

TYPED_TEST(ObjectStoreContract, MissingFilesAreMissingToEveryCall) {
  for (const char* path : {"missing", "no/such/folder"}) {
    const Location file = this->At(path);
    EXPECT_THAT(this->store().Read(file, 100), FailsWith(ErrorCode::kNotFound, path));
    EXPECT_FALSE(Must(this->store().Exists(file)));
    EXPECT_FALSE(this->store().KnownToExist(file));
    EXPECT_THAT(this->store().Remove(file), IsOk());
  }
}

TYPED_TEST(ObjectStoreContract, RemovesOnlyTheNamedFile) {
  Must(this->store().Create(this->At("a/1"), "x"));
  Must(this->store().Create(this->At("a/2"), "x"));
  ASSERT_THAT(this->store().Remove(this->At("a/1")), IsOk());
  EXPECT_FALSE(Must(this->store().Exists(this->At("a/1"))));
  EXPECT_FALSE(this->store().KnownToExist(this->At("a/1")));
  EXPECT_TRUE(Must(this->store().Exists(this->At("a/2"))));
}

TYPED_TEST(ObjectStoreContract, AFolderIsNotAFile) {
  Must(this->store().Create(this->At("a/1"), "x"));
  EXPECT_FALSE(Must(this->store().Exists(this->At("a"))));
  EXPECT_FALSE(this->store().KnownToExist(this->At("a")));
}

TYPED_TEST(ObjectStoreContract, OneOfRacingCreatorsWins) {
  const Location file = this->At("a/b/c/f");
  std::atomic<int> winner = -1;
  std::atomic<int> losers = 0;
  {
    std::vector<std::jthread> threads(8);
    for (int i = 0; i < 8; ++i) {
      threads[i] = std::jthread([&, i] {
        const Status created = this->store().Create(file, std::to_string(i));
        if (created) winner = i;
        if (FailedWith(created, ErrorCode::kAlreadyExists)) ++losers;
      });
    }
  }
  EXPECT_EQ(losers, 7);
  EXPECT_EQ(Must(this->store().Read(file, 100)), std::to_string(winner));
}

}  // namespace
}  // namespace tarn::storage
