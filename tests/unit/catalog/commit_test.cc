#include <future>

#include "base/on_exit.h"
#include "fixture.h"
#include "support/sync_hook.h"

namespace tarn::catalog {
namespace {

class CommitTest : public CatalogFixture {
 protected:
  // Checks what the cache says, and then what the disk says.
  void ExpectBothAtVersion(std::int64_t version) {
    EXPECT_EQ(Version("a"), version);
    EXPECT_EQ(Version("b"), version);
    Restart();
    EXPECT_EQ(Version("a"), version);
    EXPECT_EQ(Version("b"), version);
  }

  bool IsCached(const EntryPtr& entry) { return Must(Load(entry->record.name)) == entry; }

  const EntryPtr a_ = Must(Create("a"));
  const EntryPtr b_ = Must(Create("b"));
  const Paths files_before_ = FilesOnDisk();
  const std::vector<Edit> both_ = {Append("a", 1), Append("b", 1)};
};

TEST_F(CommitTest, QueuedCommitsShareOneFile) {
  for (const auto& result : SendTogether({Append("a", 1), SetProperty("a", "x"), Append("a", 2)})) {
    EXPECT_EQ(Must(result), Must(Load("a")));
  }
  EXPECT_EQ(FilesOnDisk().size(), files_before_.size() + 1);
  EXPECT_EQ(LoggedChanges("table.commit"), 3);

  Restart();
  const EntryPtr stored = Must(Load("a"));
  EXPECT_EQ(TableOf(stored).snapshots.size(), 2);
  EXPECT_TRUE(TableOf(stored).properties.contains("x"));
  ASSERT_EQ(TableOf(stored).metadata_log.size(), 1);
  EXPECT_EQ(*TableOf(stored).metadata_log[0].file, a_->record.metadata_location);
}

TEST_F(CommitTest, ACommitThatConflictsOrIsInvalidFailsAloneAndWhole) {
  Edit invalid = SetProperty("a", "half");
  invalid.updates += R"(,{"action":"set-current-schema","schema-id":7})";
  const auto results =
      SendTogether({Append("a", 1), Append("a", 1, "/rival.avro"), invalid, Append("a", 2)});
  EXPECT_THAT(results[0], IsOk());
  EXPECT_THAT(results[1], FailsWith(ErrorCode::kCommitConflict));
  EXPECT_THAT(results[2], FailsWith(ErrorCode::kInvalidArgument));
  EXPECT_FALSE(TableOf(Must(results[3])).properties.contains("half"));
  EXPECT_EQ(LoggedChanges("table.commit"), 2);
}

TEST_F(CommitTest, ACommitWhoseFileCannotBeWrittenFailsAlone) {
  const Edit outside = SetProperty("a", "write.metadata.path", (dir_.path() / "outside").native());
  const auto results = SendTogether({Append("a", 1), outside, Append("a", 2)});
  EXPECT_THAT(results[0], IsOk());
  EXPECT_THAT(results[1], FailsWith(ErrorCode::kForbidden));
  EXPECT_EQ(TableOf(Must(results[2])).snapshots.size(), 2);
  EXPECT_FALSE(std::filesystem::exists(dir_.path() / "outside"));
}

TEST_F(CommitTest, ALaterCommitOfTheBatchDoesNotHideAForbiddenLocation) {
  const auto results =
      SendTogether({SetProperty("a", "write.data.path", (dir_.path() / "outside").native()),
                    SetProperty("a", "write.data.path", (Warehouse() / "inside").native())});
  EXPECT_THAT(results[0], FailsWith(ErrorCode::kForbidden));
  EXPECT_THAT(results[1], IsOk());
}

TEST_F(CommitTest, TwoCopiesInOneBatchLandOnce) {
  for (const auto& result : SendTogether({Append("a", 1), Append("a", 1)})) {
    EXPECT_EQ(TableOf(Must(result)).snapshots.size(), 1);
  }
  EXPECT_EQ(LoggedChanges("table.commit"), 1);
}

TEST_F(CommitTest, AFaultFailsTheWholeBatchWithItsCopiesAndRivals) {
  store_->FailNextWrite(WriteFault::kUnknownAndLost);
  const Edit rival = Append("a", 1, "/rival.avro");
  for (const auto& result : SendTogether({Append("a", 1), Append("a", 1), rival})) {
    EXPECT_THAT(result, FailsWith(ErrorCode::kCommitUnknown));
  }
  ExpectBothAtVersion(0);
}

TEST_F(CommitTest, ARefusedTransactionChangesNoTable) {
  EXPECT_THAT(SendAll({Append("a", 1), CreateByCommit("c"), Append("b", 2)}),
              FailsWith(ErrorCode::kCommitConflict));
  EXPECT_THAT(Load("c"), FailsWith(ErrorCode::kNoSuchTable));
  EXPECT_EQ(FilesOnDisk(), files_before_);
  ExpectBothAtVersion(0);
}

TEST_F(CommitTest, AFileThatCannotBeCreatedLeavesNothing) {
  for (const int written : {0, 1}) {
    files_.before_create = FaultyFiles::FailAfter(written);
    EXPECT_THAT(SendAll(both_), FailsWith(ErrorCode::kIo));
    EXPECT_EQ(FilesOnDisk(), files_before_);
    ExpectBothAtVersion(0);
  }
}

TEST_F(CommitTest, AFailedStoreLeavesNothing) {
  store_->FailNextWrite(WriteFault::kFailed);
  EXPECT_THAT(SendAll(both_), FailsWith(ErrorCode::kIo));
  EXPECT_EQ(FilesOnDisk(), files_before_);
  EXPECT_EQ(LoggedChanges("table.commit"), 0);
  ExpectBothAtVersion(0);
}

TEST_F(CommitTest, AnUnknownOutcomeThatWasLostKeepsItsFilesAndCanBeSentAgain) {
  store_->FailNextWrite(WriteFault::kUnknownAndLost);
  EXPECT_THAT(SendAll(both_), FailsWith(ErrorCode::kCommitUnknown));
  EXPECT_EQ(FilesOnDisk().size(), files_before_.size() + 2);
  ExpectBothAtVersion(0);
  EXPECT_THAT(SendAll(both_), IsOk());
  ExpectBothAtVersion(1);
}

TEST_F(CommitTest, AnUnknownOutcomeThatLandedShowsAtOnceAndIsNotRepeated) {
  store_->FailNextWrite(WriteFault::kUnknownAndLanded);
  EXPECT_THAT(SendAll(both_), FailsWith(ErrorCode::kCommitUnknown));
  ExpectBothAtVersion(1);
  EXPECT_THAT(SendAll(both_), IsOk());
  ExpectBothAtVersion(1);
}

TEST_F(CommitTest, ARenameOrDropOfUnknownOutcomeLeavesNoStaleCopy) {
  store_->FailNextWrite(WriteFault::kUnknownAndLanded);
  EXPECT_THAT(Rename("a", "c"), FailsWith(ErrorCode::kCommitUnknown));
  EXPECT_THAT(Load("a"), FailsWith(ErrorCode::kNoSuchTable));
  store_->FailNextWrite(WriteFault::kUnknownAndLanded);
  EXPECT_THAT(Drop("b"), FailsWith(ErrorCode::kCommitUnknown));
  EXPECT_THAT(Load("b"), FailsWith(ErrorCode::kNoSuchTable));
}

TEST_F(CommitTest, AFailedRegistrationKeepsTheFile) {
  store_->FailNextWrite(WriteFault::kFailed);
  EXPECT_THAT(Register("c", a_->record.metadata_location), FailsWith(ErrorCode::kIo));
  EXPECT_EQ(FilesOnDisk(), files_before_);
}

TEST_F(CommitTest, AFileThatCannotBeSyncedIsNotRegistered) {
  files_.before_sync = FaultyFiles::FailAfter(0);
  EXPECT_THAT(Register("c", a_->record.metadata_location), FailsWith(ErrorCode::kIo));
  EXPECT_THAT(Load("c"), FailsWith(ErrorCode::kNoSuchTable));
  EXPECT_EQ(FilesOnDisk(), files_before_);
}

TEST_F(CommitTest, AFileThatCannotBeSyncedIsNotCommitted) {
  const OnExit restore([] { before_sync = nullptr; });
  before_sync = [](const std::filesystem::path& path) {
    return path.extension() == ".json" ? EIO : 0;
  };
  EXPECT_THAT(Send(Append("a", 1)), FailsWith(ErrorCode::kIo));
  EXPECT_EQ(FilesOnDisk(), files_before_);
  ExpectBothAtVersion(a_->record.version);
}

TEST_F(CommitTest, AFileThatIsSlowToSyncHoldsUpOnlyItsOwnCommit) {
  const auto folder_of_a = std::filesystem::path(a_->file.path()).parent_path();
  std::promise<void> begun;
  std::promise<void> let_go;
  const OnExit restore([] { before_sync = nullptr; });
  before_sync = [&](const std::filesystem::path& path) {
    if (path.extension() == ".json" && path.parent_path() == folder_of_a) {
      begun.set_value();
      EXPECT_EQ(let_go.get_future().wait_for(std::chrono::minutes(1)), std::future_status::ready)
          << "The other commits waited for this one";
    }
    return 0;
  };
  auto slow = std::async(std::launch::async, [&] { return Send(Append("a", 1)); });
  begun.get_future().wait();
  for (int id = 1; id <= 5; ++id) EXPECT_THAT(Send(Append("b", id)), IsOk());
  EXPECT_EQ(LoggedChanges("table.commit"), 5);
  let_go.set_value();
  EXPECT_THAT(slow.get(), IsOk());
  EXPECT_EQ(LoggedChanges("table.commit"), 6);
  Restart();
  EXPECT_EQ(Version("a"), a_->record.version + 1);
}

TEST_F(CommitTest, ACreateLosesToADropOfItsNamespace) {
  Must(Drop("a"));
  Must(Drop("b"));
  files_.before_create = [&](const Location& /*file*/) {
    return metastore_->namespaces().Drop(NewCall(), {"shop"});
  };
  EXPECT_THAT(Create("c"), FailsWith(ErrorCode::kNoSuchNamespace));
  EXPECT_EQ(FilesOnDisk(), files_before_);
}

TEST_F(CommitTest, TheCacheDropsTheLeastRecentlyUsed) {
  cache_bytes_ = a_->Bytes() + b_->Bytes();
  Restart();
  const EntryPtr a = Must(Load("a"));
  const EntryPtr b = Must(Load("b"));
  EXPECT_TRUE(IsCached(a));
  const EntryPtr c = Must(Create("c"));
  EXPECT_TRUE(IsCached(a));
  EXPECT_TRUE(IsCached(c));
  EXPECT_FALSE(IsCached(b));
}

TEST_F(CommitTest, ACacheWithoutRoomKeepsOnlyTheNewest) {
  cache_bytes_ = 0;
  Restart();
  ASSERT_THAT(SendAll(both_), IsOk());
  const EntryPtr a = Must(Load("a"));
  EXPECT_TRUE(IsCached(a));
  Must(Load("b"));
  EXPECT_FALSE(IsCached(a));
  ExpectBothAtVersion(1);
}

TEST_F(CommitTest, ALoadSharesOnlyACheckOfTheFileThatBeganAfterIt) {
  using std::chrono::steady_clock;
  const auto cached = [&](steady_clock::time_point asked) {
    return metastore_->entries().LoadIfCached(NewCall(), EntryKind::kTable, InShop("a"), asked);
  };
  const auto earlier = steady_clock::now() - std::chrono::nanoseconds(1);
  if (cached(earlier) == nullptr) GTEST_SKIP() << "This kernel cannot find a file without waiting";
  std::filesystem::remove(a_->file.path());
  EXPECT_EQ(cached(steady_clock::now()), nullptr);
  EXPECT_EQ(cached(earlier), a_);
}

TEST_F(CommitTest, ALoadNoticesAMissingOrDamagedFile) {
  std::filesystem::remove(a_->file.path());
  EXPECT_THAT(Load("a"), FailsWith(ErrorCode::kNotFound));
  WriteFile(b_->file.path(), "{");
  Restart();
  EXPECT_THAT(Load("b"), FailsWith(ErrorCode::kIo));
  EXPECT_THAT(Drop("b"), IsOk());
}

}  // namespace
}  // namespace tarn::catalog
