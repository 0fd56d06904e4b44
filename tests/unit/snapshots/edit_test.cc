#include "snapshots/edit.h"

#include "../catalog/fixture.h"
#include "base/uuid.h"
#include "iceberg/by_id.h"
#include "iceberg/json/metadata.h"
#include "snapshots/manifest_writer.h"

namespace tarn::snapshots {
namespace {

using catalog::InShop;
using catalog::TableOf;
using testing::ElementsAre;

class EditTest : public catalog::CatalogFixture {
 protected:
  using Edit = snapshots::Edit;

  EditTest() { Must(Create("t")); }

  catalog::EntryPtr Current() { return Must(Load("t")); }

  // Adds a file of ten rows called `name`.
  Result<Tally> Land(Edit edit, const std::string& name) {
    NewFiles made(files_, NewCall().catalog);
    const std::string path = DataFolder(TableOf(edit.base)) + "/" + name;
    TARN_TRY(made.Create(path, "rows"));
    edit.added = {{.path = path, .record_count = 10}};
    return Editor(backend_, *metastore_, planner_).Land(NewCall(), InShop("t"), edit, made);
  }

  void Add(const std::string& name) { Must(Land({.base = Current()}, name)); }

  std::vector<scan::FileTask> Tasks() {
    const catalog::EntryPtr table = Current();
    return Must(planner_.Plan(NewCall(), *table, {.snapshot = *CurrentSnapshotId(TableOf(table))}));
  }

  std::set<std::string> Names() {
    std::set<std::string> names;
    for (const scan::FileTask& task : Tasks()) {
      names.insert(std::filesystem::path(task.data.file().path).filename());
    }
    return names;
  }

  void Send(iceberg::TableCommit commit) {
    Must(metastore_->committer().CommitOne(NewCall(NewUuid()), {InShop("t"), std::move(commit)}));
  }

  // Commits a delete file as another engine would.
  void CommitDeletes(const std::string& name = "keys",
                     iceberg::FileContent content = iceberg::FileContent::kEqualityDeletes) {
    const catalog::EntryPtr entry = Current();
    const iceberg::TableMetadata& table = TableOf(entry);
    NewFiles made(files_, NewCall().catalog);
    ManifestWriter writer(table, table.location, made);
    scan::FileGuard guard(backend_, NewCall(), *entry);
    iceberg::Snapshot snapshot = GetById(table.snapshots, *CurrentSnapshotId(table));
    auto manifests = Must(planner_.Manifests(guard, snapshot));
    const iceberg::DataFile keys{.content = content,
                                 .path = table.location + "/" + name,
                                 .record_count = 1,
                                 .equality_ids = {1}};
    manifests.push_back(Must(writer.Write(table.default_spec_id, {{.file = keys}})));
    snapshot.manifest_list = Must(writer.WriteList(manifests, snapshot.id)).path;
    snapshot.parent_id = std::exchange(snapshot.id, writer.snapshot_id());
    snapshot.sequence_number = writer.sequence_number();
    made.Keep();
    Send({.updates = {iceberg::AddSnapshot{std::make_shared<iceberg::Snapshot>(snapshot)},
                      iceberg::SetSnapshotRef{"main", {.snapshot_id = snapshot.id}}}});
  }

  catalog::Backend backend_{*store_, files_, clock_, *registry_, *authorizer_};
  scan::Planner planner_{backend_, kMiB};
};

TEST_F(EditTest, ARewriteThatLosesTheRaceLandsInTurn) {
  Add("old");
  Edit edit{.base = Current(), .removed = Tasks()};
  int attempts = 0;
  edit.check = [&](const catalog::Entry& /*current*/) -> Status {
    if (++attempts == 1) Add("other");
    return {};
  };
  EXPECT_EQ(Must(Land(edit, "new")).records, 10);
  EXPECT_EQ(attempts, 2);
  EXPECT_THAT(Names(), ElementsAre("new", "other"));
  const Properties summary = SummaryOf(*TableOf(Current()).snapshots.back());
  EXPECT_EQ(summary.at("operation"), "overwrite");
  EXPECT_EQ(summary.at("total-records"), "20");
}

TEST_F(EditTest, ARewriteOfAFileThatHasGoneLeavesNothing) {
  Add("old");
  const Edit edit{.base = Current(), .removed = Tasks()};
  Must(Land(edit, "first"));
  const Paths before = FilesOnDisk();
  EXPECT_THAT(Land(edit, "second"), FailsWith(ErrorCode::kCommitConflict, "changed or moved"));
  EXPECT_EQ(FilesOnDisk(), before);
}

TEST_F(EditTest, DeletesByKeySinceACompactionBeganApplyToItsFile) {
  Add("old");
  CommitDeletes("applied");
  Edit edit{.base = Current(), .removed = Tasks()};
  edit.compaction = Edit::Compaction{.obsolete = edit.removed.front().deletes};
  CommitDeletes("later");
  EXPECT_EQ(Must(Land(edit, "new")).delete_files, 1);
  const std::vector<scan::FileTask> tasks = Tasks();
  ASSERT_THAT(Names(), ElementsAre("new"));
  ASSERT_EQ(tasks.front().deletes.size(), 1);
  EXPECT_THAT(tasks.front().deletes.front().file().path, testing::EndsWith("/later"));
}

TEST_F(EditTest, ACompactionConflictsWithNewDeletesByPosition) {
  Add("old");
  const Edit edit{.base = Current(), .removed = Tasks(), .compaction = Edit::Compaction()};
  CommitDeletes("positions", iceberg::FileContent::kPositionDeletes);
  EXPECT_THAT(Land(edit, "new"), FailsWith(ErrorCode::kCommitConflict, "deleted rows"));
}

TEST_F(EditTest, ACompactionConflictsWithARollback) {
  Add("old");
  const iceberg::SnapshotId first = *CurrentSnapshotId(TableOf(Current()));
  const std::vector<scan::FileTask> old = Tasks();
  Add("more");
  const Edit edit{.base = Current(), .removed = old, .compaction = Edit::Compaction()};
  Send({.updates = {iceberg::SetSnapshotRef{"main", {.snapshot_id = first}}}});
  EXPECT_THAT(Land(edit, "new"), FailsWith(ErrorCode::kCommitConflict, "rolled back"));
}

TEST_F(EditTest, ARewriteWouldNotBringDeletedRowsBack) {
  Add("old");
  const Edit edit{.base = Current(), .removed = Tasks()};
  CommitDeletes();
  EXPECT_THAT(Land(edit, "new"), FailsWith(ErrorCode::kCommitConflict, "deleted rows"));

  const Edit again{.base = Current(), .removed = Tasks()};
  Add("other");
  EXPECT_THAT(Land(again, "new"), IsOk());
}

TEST_F(EditTest, ARewriteWouldNotDropRowIdsThatWereGivenMeanwhile) {
  Add("old");
  Send({.updates = {iceberg::UpgradeFormatVersion{3}}});
  const Edit edit{.base = Current(), .removed = Tasks()};
  Add("other");
  EXPECT_THAT(Land(edit, "new"), FailsWith(ErrorCode::kCommitConflict, "given ids"));

  const Edit again{.base = Current(), .removed = Tasks()};
  Add("third");
  EXPECT_THAT(Land(again, "new"), IsOk());
}

TEST_F(EditTest, FilesMustFitTheSchemaThatTheyLandOn) {
  const Edit edit{.base = Current()};
  const auto add_column = [&](int id, bool required) {
    iceberg::Schema schema = CurrentSchema(TableOf(Current()));
    schema.fields.push_back({.id = iceberg::FieldId{id},
                             .name = std::to_string(id),
                             .type = schema.fields.front().type,
                             .required = required});
    Send({.updates = {iceberg::AddSchema{schema},
                      iceberg::SetCurrentSchema{iceberg::kLastAdded<iceberg::SchemaId>}}});
  };
  add_column(2, false);
  EXPECT_THAT(Land(edit, "a"), IsOk());
  add_column(3, true);
  EXPECT_THAT(Land(edit, "b"), FailsWith(ErrorCode::kCommitConflict, "columns"));
}

TEST_F(EditTest, FilesStayOnlyIfTheCommitMayHaveLanded) {
  const Paths before = FilesOnDisk();
  store_->FailNextWrite(WriteFault::kFailed);
  EXPECT_THAT(Land({.base = Current()}, "a"), FailsWith(ErrorCode::kIo));
  EXPECT_EQ(FilesOnDisk(), before);

  store_->FailNextWrite(WriteFault::kUnknownAndLanded);
  EXPECT_THAT(Land({.base = Current()}, "b"), FailsWith(ErrorCode::kCommitUnknown));
  EXPECT_THAT(Names(), ElementsAre("b"));
  EXPECT_TRUE(Must(files_.Exists(Must(Location::Parse(Tasks().front().data.file().path)))));
}

}  // namespace
}  // namespace tarn::snapshots
