#include "base/uuid.h"
#include "fixture.h"
#include "iceberg/avro/manifest.h"

namespace tarn::catalog {
namespace {

namespace fs = std::filesystem;

class DeletionTest : public CatalogFixture {
 protected:
  // Writes the data files, a manifest and a list, and commits them. Returns the manifest.
  fs::path AddData(const std::string& table, const Paths& data) {
    const EntryPtr entry = Must(Load(table));
    const fs::path folder = fs::path(entry->file.path()).parent_path();
    fs::path manifest = folder / (NewUuid() + ".avro");
    const fs::path list = folder / (NewUuid() + ".avro");
    std::vector<iceberg::ManifestEntry> entries;
    for (const fs::path& file : data) {
      WriteFile(file, "rows");
      entries.push_back({.file = {.path = file}});
    }
    WriteFile(manifest, Must(iceberg::WriteManifest(entries)));
    WriteFile(list,
              Must(iceberg::WriteManifestList({iceberg::WithCounts({.path = manifest}, entries)})));
    Must(Send(Append(table, static_cast<int>(TableOf(entry).snapshots.size()) + 1, list.native())));
    return manifest;
  }

  // A table in `home_` with two snapshots.
  EntryPtr CreateFilled(const std::string& table, Properties properties = {}) {
    Must(Create(table, home_, std::move(properties)));
    AddData(table, {home_ / NewUuid(), home_ / "data" / NewUuid()});
    AddData(table, {home_ / "data" / NewUuid()});
    return Must(Load(table));
  }

  void Purge(const std::string& table) { Must(Drop(table, Files::kPurge)); }

  const fs::path home_ = Warehouse() / "home";
  const Properties keep_one_ = {{"write.metadata.delete-after-commit.enabled", "true"},
                                {"write.metadata.previous-versions-max", "1"}};
};

TEST_F(DeletionTest, APurgeDeletesWhatTheTableReachesAndNothingElse) {
  CreateFilled("a");
  WriteFile(home_ / "data" / "stray", "rows");
  Purge("a");
  EXPECT_EQ(FilesOnDisk(), Paths{home_ / "data" / "stray"});
}

TEST_F(DeletionTest, APurgeCoversEveryLocationThatTheTableHasHad) {
  Must(Create("a", home_, {{"write.data.path", Warehouse() / "old"}}));
  AddData("a", {Warehouse() / "old" / "1"});
  Must(Send(SetProperty("a", "write.data.path", (Warehouse() / "new").native())));
  AddData("a", {Warehouse() / "new" / "2"});
  Purge("a");
  EXPECT_EQ(FilesOnDisk(), Paths{});
}

TEST_F(DeletionTest, APurgeSparesFilesThatTheTableNamesButDoesNotOwn) {
  const EntryPtr inner = Must(Create("inner", home_ / "inner"));
  Paths foreign = {home_ / "inner" / "data" / "1", Warehouse() / "home2" / "2",
                   dir_.path() / "outside" / "3"};
  Must(Create("outer", home_));
  AddData("outer", foreign);
  Purge("outer");
  foreign.emplace(inner->file.path());
  EXPECT_EQ(FilesOnDisk(), foreign);
}

TEST_F(DeletionTest, APurgeSparesWhatATableInTheSameLocationReaches) {
  const EntryPtr original = CreateFilled("original");
  const Paths shared = FilesOnDisk();
  Must(Register("copy", original->record.metadata_location));
  AddData("copy", {home_ / "own"});
  Purge("copy");
  EXPECT_EQ(FilesOnDisk(), shared);
  Purge("original");
  EXPECT_EQ(FilesOnDisk(), Paths{});
}

TEST_F(DeletionTest, APurgeSparesWhatAnotherRegistrationReachesFromElsewhere) {
  CreateFilled("a");
  const std::string update =
      fmt::format(R"({{"action":"set-location","location":"{}"}})", (Warehouse() / "new").native());
  const EntryPtr before_move = Must(Load("a"));
  const EntryPtr moved = Must(Send({.table = "a", .updates = update}));
  Must(Drop("a"));
  Must(Register("moved", moved->record.metadata_location));
  Must(Register("old", before_move->record.metadata_location));
  const Paths reached = FilesOnDisk();
  Purge("old");
  EXPECT_EQ(FilesOnDisk(), reached);
}

TEST_F(DeletionTest, APurgeSparesWhatAnEnclosingTableReaches) {
  Must(Create("outer", Warehouse()));
  AddData("outer", {home_ / "shared"});
  const Paths reached = FilesOnDisk();
  Must(Create("inner", home_));
  AddData("inner", {home_ / "shared", home_ / "own"});
  Purge("inner");
  EXPECT_EQ(FilesOnDisk(), reached);
}

TEST_F(DeletionTest, APurgeDeletesNothingBesideANeighbourThatCannotBeRead) {
  CreateFilled("a");
  Must(Create("neighbour", home_));
  WriteFile(AddData("neighbour", {home_ / "1"}), "damaged");
  const Paths before = FilesOnDisk();
  Purge("a");
  EXPECT_EQ(FilesOnDisk(), before);
}

TEST_F(DeletionTest, NothingIsDeletedWithoutGarbageCollection) {
  Properties properties = keep_one_;
  properties["gc.enabled"] = "false";
  const EntryPtr first = Must(Create("a", home_, properties));
  AddData("a", {home_ / "1"});
  AddData("a", {home_ / "2"});
  const Paths before = FilesOnDisk();
  EXPECT_TRUE(before.contains(first->file.path()));
  Purge("a");
  EXPECT_EQ(FilesOnDisk(), before);
}

TEST_F(DeletionTest, APurgeGoesOnAfterAFaultAtAnyFileAndARestart) {
  CreateFilled("a");
  const auto count = static_cast<int>(FilesOnDisk().size());
  for (int removed = 0; removed < count; ++removed) {
    files_.before_remove = FaultyFiles::FailAfter(removed);
    Purge("a");
    ASSERT_EQ(FilesOnDisk().size(), count - removed);
    files_.before_remove = nullptr;
    Restart();
    ASSERT_EQ(FilesOnDisk(), Paths{}) << "after a fault at file " << removed;
    CreateFilled("a");
  }
}

TEST_F(DeletionTest, FilesThatAwaitAPurgeCannotBeRegistered) {
  const EntryPtr table = CreateFilled("a");
  files_.before_remove = FaultyFiles::FailAfter(0);
  Purge("a");
  EXPECT_THAT(Register("b", table->record.metadata_location), FailsWith(ErrorCode::kOverloaded));
}

TEST_F(DeletionTest, ACommitDeletesTheMetadataThatLeavesTheLog) {
  Must(Create("a", home_, keep_one_));
  const EntryPtr previous = Must(Send(Append("a", 1)));
  const EntryPtr current = Must(Send(Append("a", 2)));
  EXPECT_EQ(FilesOnDisk(), (Paths{previous->file.path(), current->file.path()}));
}

TEST_F(DeletionTest, ACommitSparesOldMetadataThatANeighbourStandsAt) {
  Must(Register("copy", Must(Create("a", home_, keep_one_))->record.metadata_location));
  Must(Send(Append("a", 1)));
  Must(Send(Append("a", 2)));
  EXPECT_THAT(Load("copy"), IsOk());
}

TEST_F(DeletionTest, OldMetadataStaysAfterAnUnknownOutcomeOrAFailedRemoval) {
  Must(Create("a", home_, keep_one_));
  Must(Send(Append("a", 1)));
  store_->FailNextWrite(WriteFault::kUnknownAndLanded);
  EXPECT_THAT(Send(Append("a", 2)), FailsWith(ErrorCode::kCommitUnknown));
  files_.before_remove = FaultyFiles::FailAfter(0);
  EXPECT_THAT(Send(Append("a", 3)), IsOk());
  EXPECT_EQ(FilesOnDisk().size(), 4);
}

}  // namespace
}  // namespace tarn::catalog
