#include "fixture.h"

namespace tarn::catalog {
namespace {

class ReplayTest : public CatalogFixture {
 protected:
  void Pass(std::chrono::milliseconds time) {
    clock_.Advance(time);
    metastore_->janitor().RunNow();
    Must(OpenAuditLog().Prune());
  }

  void ExpireFirstSnapshot() {
    Must(Send(Append("a", 2)));
    Must(Send({.table = "a", .updates = R"({"action":"remove-snapshots","snapshot-ids":[1]})"}));
  }

  std::string Owner(const std::string& table) {
    return TableOf(Must(Load(table))).properties.at("owner");
  }

  const EntryPtr a_ = Must(Create("a"));
  const Sender keyed_{.key = "key"};
};

TEST_F(ReplayTest, AnAppendIsRecognisedAfterLaterCommitsAndARestart) {
  Must(Send(Append("a", 1)));
  Must(Send(Append("a", 2)));
  Restart();
  EXPECT_EQ(TableOf(Must(Send(Append("a", 1)))).snapshots.size(), 2);
  EXPECT_EQ(Version("a"), 2);
}

TEST_F(ReplayTest, AnAppendIsRecognisedAfterARename) {
  const EntryPtr landed = Must(Send(Append("a", 1)));
  Must(Rename("a", "b"));
  EXPECT_EQ(Must(Send(Append("a", 1)))->file, landed->file);
  EXPECT_THAT(Send(Append("a", 2)), FailsWith(ErrorCode::kNoSuchTable));
  EXPECT_EQ(Version("b"), 1);
}

TEST_F(ReplayTest, AnAppendIsRecognisedAfterExpiryForAsLongAsChangesAreKept) {
  Must(Send(Append("a", 1)));
  ExpireFirstSnapshot();
  Pass(kChangeRetention);
  EXPECT_THAT(Send(Append("a", 1)), IsOk());
  EXPECT_EQ(Version("a"), 3);
  Pass(std::chrono::milliseconds(1));
  EXPECT_THAT(Send(Append("a", 1)), FailsWith(ErrorCode::kCommitConflict));
}

TEST_F(ReplayTest, AnAppendToATableThatWasPurgedSinceIsNotRefused) {
  Must(Send(Append("a", 1)));
  Must(Drop("a", Files::kPurge));
  EXPECT_THAT(Send(Append("a", 1)), FailsWith(ErrorCode::kCommitUnknown, "succeeded earlier"));
}

TEST_F(ReplayTest, AnotherRequestWithTheSameSnapshotIsNeitherAcknowledgedNorRefused) {
  Edit edit = Append("a", 1);
  Must(Send(edit));
  edit.updates += "," + SetProperty("a", "owner").updates;
  EXPECT_THAT(Send(edit), FailsWith(ErrorCode::kCommitUnknown));
}

TEST_F(ReplayTest, ACreateIsRecognisedByItsUuid) {
  const Edit create = CreateByCommit("b");
  const EntryPtr created = Must(Send(create));
  EXPECT_EQ(Must(Send(create))->file, created->file);
  EXPECT_THAT(Send(CreateByCommit("b")), FailsWith(ErrorCode::kCommitConflict));
  EXPECT_EQ(Version("b"), 0);
}

TEST_F(ReplayTest, ACreateIsRecognisedAfterARename) {
  const Edit create = CreateByCommit("b");
  Must(Send(create));
  Must(Rename("b", "c"));
  EXPECT_THAT(Send(create), IsOk());
  EXPECT_THAT(Load("b"), FailsWith(ErrorCode::kNoSuchTable));
}

TEST_F(ReplayTest, NoPartOfATransactionIsAppliedTwice) {
  Must(Create("b"));
  const std::vector<Edit> transaction = {SetProperty("b", "owner", "ada"), Append("a", 1)};
  Must(SendAll(transaction));
  Must(Send(SetProperty("b", "owner", "grace")));
  EXPECT_THAT(SendAll(transaction), IsOk());
  ExpireFirstSnapshot();
  EXPECT_THAT(SendAll(transaction), IsOk());
  Must(Rename("a", "c"));
  EXPECT_THAT(SendAll(transaction), IsOk());
  EXPECT_EQ(Owner("b"), "grace");
}

TEST_F(ReplayTest, ACommitWithoutAnIdOfItsOwnIsRecognisedOnlyByItsKey) {
  const Edit edit = SetProperty("a", "owner", "ada");
  Must(Send(edit, keyed_));
  Must(Send(SetProperty("a", "owner", "grace")));
  Restart();
  Must(Send(edit, keyed_));
  EXPECT_EQ(Owner("a"), "grace");
  Must(Send(edit));
  EXPECT_EQ(Owner("a"), "ada");
}

TEST_F(ReplayTest, AKeyServesOneRequestOfOneCaller) {
  Must(Send(SetProperty("a", "owner", "ada"), keyed_));
  const Edit other = SetProperty("a", "owner", "grace");
  EXPECT_THAT(Send(other, keyed_), FailsWith(ErrorCode::kContradictory));
  Grant("roles/bigquery.dataEditor", "user:grace@example.com");
  EXPECT_THAT(Send(other, {.key = keyed_.key, .caller = {.email = "grace@example.com"}}), IsOk());
}

TEST_F(ReplayTest, ARefusalIsRepeatedThoughItsCauseHasGone) {
  EXPECT_THAT(Send(Append("a", 2), keyed_), FailsWith(ErrorCode::kCommitConflict));
  Must(Send(Append("a", 1)));
  EXPECT_THAT(Send(Append("a", 2), keyed_), FailsWith(ErrorCode::kCommitConflict));
}

TEST_F(ReplayTest, ARefusalThatCannotBeKeptBecomesAFault) {
  store_->FailNextWrite(WriteFault::kFailed);
  EXPECT_THAT(Send(Append("a", 2), keyed_), FailsWith(ErrorCode::kIo));
}

TEST_F(ReplayTest, AReceiptLandsWithItsChangeOrNotAtAll) {
  for (const WriteFault fault : {WriteFault::kUnknownAndLost, WriteFault::kUnknownAndLanded}) {
    store_->FailNextWrite(fault);
    EXPECT_THAT(Rename("a", "b", keyed_), FailsWith(ErrorCode::kCommitUnknown));
  }
  EXPECT_THAT(Rename("a", "b", keyed_), IsOk());
  EXPECT_EQ(LoggedChanges("table.rename"), 1);
}

TEST_F(ReplayTest, AReceiptOutlastsItsPromiseAndIsThenPruned) {
  Must(Rename("a", "b", keyed_));
  Pass(2 * kIdempotencyKeyLifetime);
  EXPECT_THAT(Rename("a", "b", keyed_), IsOk());
  Pass(std::chrono::milliseconds(1));
  EXPECT_THAT(Rename("a", "b", keyed_), FailsWith(ErrorCode::kNoSuchTable));
}

}  // namespace
}  // namespace tarn::catalog
