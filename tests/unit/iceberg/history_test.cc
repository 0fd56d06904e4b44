#include <chrono>
#include <vector>

#include "fixtures.h"

namespace tarn::iceberg {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Key;

std::vector<std::int64_t> Log(const TableMetadata& table) {
  std::vector<std::int64_t> ids;
  ids.reserve(table.snapshot_log.size());
  for (const auto& entry : table.snapshot_log) ids.push_back(std::to_underlying(entry.snapshot_id));
  return ids;
}

TableMetadata WithAppends(int count) {
  TableMetadata table = Orders();
  for (int id = 1; id <= count; ++id) table = After(table, AppendJson({.id = id}));
  return table;
}

std::string Remove(std::int64_t id) {
  return fmt::format(R"({{"action":"remove-snapshots","snapshot-ids":[{}]}})", id);
}

std::string Rows(std::int64_t first, std::int64_t added) {
  return fmt::format(R"(,"first-row-id":{},"added-rows":{})", first, added);
}

std::string SetStatisticsOf(int id, std::string_view path) {
  return fmt::format(R"({{"action":"set-statistics","statistics":{{"snapshot-id":{0},
          "statistics-path":"{1}","file-size-in-bytes":9,"file-footer-size-in-bytes":1,
          "blob-metadata":[{{"type":"t","snapshot-id":{0},"sequence-number":1,"fields":[1]}}]}}}},
      {{"action":"set-partition-statistics","partition-statistics":{{"snapshot-id":{0},
          "statistics-path":"{1}","file-size-in-bytes":9}}}})",
                     id, path);
}

TEST(Snapshots, RefuseRepeatedAndReservedIds) {
  EXPECT_THAT(Try(WithAppends(1), AppendJson({.id = 1, .sequence_number = 2})),
              IsInvalid("already exists for id: 1"));
  EXPECT_THAT(Try(Orders(), AppendJson({.id = -1, .sequence_number = 1})), IsInvalid("reserved"));
}

TEST(Snapshots, KeepLargeIdsExact) {
  constexpr std::int64_t kId = 9007199254740993;
  const TableMetadata table = After(Orders(), AppendJson({.id = kId, .sequence_number = 1}));
  EXPECT_EQ(CurrentSnapshotId(table), SnapshotId{kId});
  EXPECT_EQ(table.snapshots.at(0)->parent_id, SnapshotId{kId - 1});
  EXPECT_THAT(Log(table), ElementsAre(kId));
}

TEST(Snapshots, AreStoredAsJavaWouldStoreThem) {
  const TableMetadata table = After(Orders(1), R"({"action":"add-snapshot","snapshot":{
      "snapshot-id":1,"parent-snapshot-id":null,"sequence-number":0,"timestamp-ms":5,
      "summary":{"a":"b"},"manifests":["m.avro"]}})");
  EXPECT_PRED2(SameJson, table.snapshots.at(0)->serialized, R"({"snapshot-id":1,"timestamp-ms":5,
      "summary":{"a":"b","operation":"overwrite"},"manifests":["m.avro"]})");
  EXPECT_THAT(table.snapshots.at(0)->manifests, ElementsAre("m.avro"));
}

TEST(Snapshots, AStaleSequenceNumberFromAnotherBranchIsAConflict) {
  const TableMetadata table = After(WithAppends(1), AppendJson({.id = 2}, "x"));
  EXPECT_THAT(Try(table, AppendJson({.id = 3, .sequence_number = 2, .parent = 1}, "y")),
              IsConflict("older than last sequence number 2"));
}

TEST(Snapshots, AReplacementMayBeStaleButNeverLowersTheCounter) {
  const TableMetadata table =
      After(WithAppends(2), AppendJson({.id = 3, .sequence_number = 1, .parent = std::nullopt}));
  EXPECT_EQ(table.last_sequence_number, 2);
  EXPECT_THAT(Try(Orders(1), AppendJson({})), IsInvalid("must be 0 in v1"));
}

TEST(Snapshots, RowIdsOnlyAdvance) {
  const TableMetadata table = After(Orders(3), AppendJson({.more = Rows(10, 5)}, "x"));
  EXPECT_EQ(table.next_row_id, 15);
  EXPECT_THAT(Try(table, AppendJson({.id = 2, .more = Rows(10, 1)}, "y")), IsConflict("10 < 15"));
  EXPECT_THAT(Try(table, AppendJson({.id = 2})), IsInvalid("first-row-id is null"));
  EXPECT_THAT(Try(table, AppendJson({.id = 2, .more = Rows(15, -1)})), IsInvalid("negative"));
  EXPECT_THAT(Try(table, AppendJson({.id = 2, .more = Rows(15, INT64_MAX)})), IsInvalid("64 bits"));
}

TEST(Refs, AreChecked) {
  const TableMetadata table = WithAppends(1);
  EXPECT_THAT(Try(table, SetRefJson("b", 2)), IsInvalid("unknown snapshot: 2"));
  EXPECT_THAT(Try(table, SetRefJson("main", 1, "tag")), IsInvalid("must be a branch"));
  EXPECT_THAT(Try(table, SetRefJson("t", 1, "tag", R"(,"min-snapshots-to-keep":1)")),
              IsInvalid("Tags do not support"));
  EXPECT_THAT(Try(table, SetRefJson("b", 1, "branch", R"(,"max-ref-age-ms":0)")),
              IsInvalid("greater than 0"));
  EXPECT_FALSE(Must(Try(table, SetRefJson("main", 1))));
  EXPECT_EQ(After(table, SetRefJson("t", 1, "tag", R"(,"max-ref-age-ms":7)"))
                .refs.at("t")
                .retention.max_ref_age,
            7ms);
}

TEST(SnapshotLog, SkipsIntermediateSnapshotsAndOtherBranches) {
  const TableMetadata table =
      After(WithAppends(1), fmt::format("{},{},{}", AppendJson({.id = 2}), AppendJson({.id = 3}),
                                        AppendJson({.id = 4}, "audit")));
  EXPECT_THAT(Log(table), ElementsAre(1, 3));
}

TEST(SnapshotLog, RecordsARollbackAtThePresentTimeAndOutlivesMain) {
  TableMetadata table = After(WithAppends(2), SetRefJson("main", 1), kNow + 1h);
  EXPECT_EQ(table.snapshot_log.back().timestamp, kNow + 1h);
  table = After(table, R"({"action":"remove-snapshot-ref","ref-name":"main"})");
  EXPECT_EQ(CurrentSnapshotId(table), std::nullopt);
  EXPECT_THAT(Log(table), ElementsAre(1, 2, 1));
}

TEST(RemoveSnapshots, TakesRefsStatisticsAndEarlierLogEntriesAlong) {
  TableMetadata table =
      After(WithAppends(3), SetRefJson("t", 2, "tag") + "," + SetStatisticsOf(2, "s"));
  table = After(table, Remove(2));
  EXPECT_THAT(Log(table), ElementsAre(3));
  EXPECT_THAT(table.refs, ElementsAre(Key("main")));
  EXPECT_THAT(table.statistics, IsEmpty());
  EXPECT_THAT(table.partition_statistics, IsEmpty());
  EXPECT_FALSE(Must(Try(table, Remove(2))));
}

TEST(RemoveSnapshots, FollowsRefsThatMoveInTheSameCommit) {
  const TableMetadata table =
      After(WithAppends(4), fmt::format("{},{},{},{},{}", Remove(1), SetRefJson("t", 3, "tag"),
                                        SetRefJson("main", 2), Remove(3), Remove(4)));
  EXPECT_THAT(table.refs, ElementsAre(Key("main")));
  EXPECT_THAT(Log(table), ElementsAre(2));
}

TEST(Statistics, AreOneASnapshot) {
  TableMetadata table =
      After(WithAppends(1), SetStatisticsOf(1, "a") + "," + SetStatisticsOf(1, "b"));
  EXPECT_THAT(table.statistics, ElementsAre(testing::Field(&StatisticsFile::path, "b")));
  table = After(table, R"({"action":"remove-statistics","snapshot-id":1})");
  EXPECT_THAT(table.statistics, IsEmpty());
  EXPECT_THAT(table.partition_statistics, ElementsAre(testing::Field(&StatisticsFile::path, "b")));
  table = After(table, R"({"action":"remove-partition-statistics","snapshot-id":1})");
  EXPECT_THAT(table.partition_statistics, IsEmpty());
  EXPECT_THAT(Try(table, Replaced(SetStatisticsOf(1, "a"), "[1]", "1")), IsInvalid("fields"));
}

TEST(ClockSkew, SmallSkewIsKeptAndLargeSkewIsLoggedAsNow) {
  using std::chrono::milliseconds;
  for (const auto& [skew, logged] :
       {std::pair<milliseconds, milliseconds>{5s, 5s}, {-5s, -5s}, {5min, 0s}, {-5min, 0s}}) {
    TableMetadata table = After(WithAppends(1), AppendJson({.id = 2, .timestamp = kNow + skew}));
    EXPECT_EQ(table.snapshots.back()->timestamp, kNow + skew);
    EXPECT_EQ(table.snapshot_log.back().timestamp, kNow + logged);
    table = After(table, R"({"action":"set-properties","updates":{"a":"b"}})", kNow + 1s);
    EXPECT_EQ(table.last_updated, kNow + 1s);
  }
}

TEST(ClockSkew, ExtremeTimesAreLoggedAsNow) {
  for (const std::int64_t millis : {INT64_MIN, INT64_MAX}) {
    const TableMetadata table = After(Orders(), AppendJson({.timestamp = FromMillis(millis)}));
    EXPECT_EQ(table.snapshot_log.back().timestamp, kNow);
  }
}

TEST(ClockSkew, AServerClockThatStepsBackLeavesTheTableLoadable) {
  const TableMetadata base = WithAppends(1);
  TableMetadata next = After(base, AppendJson({.id = 2, .timestamp = kNow - 1h}), kNow - 1h);
  LogPreviousFile(next, "0.json", base.last_updated);
  EXPECT_EQ(Reloaded(next).last_updated, kNow);
}

TEST(HasLanded, RecognisesAReplayAfterLaterCommits) {
  const TableMetadata table = WithAppends(3);
  const auto landed = [&](std::string_view updates) {
    return HasLanded(table, Must(CommitOf(updates)));
  };
  EXPECT_TRUE(landed(AppendJson({.id = 2})));
  EXPECT_FALSE(landed(Replaced(AppendJson({.id = 2}), "snap-2", "retry-2")));
  EXPECT_FALSE(landed(AppendJson({.id = 3}) + "," + AppendJson({.id = 4})));
  EXPECT_FALSE(landed(SetRefJson("main", 3)));
}

TEST(LongHistory, IsSharedByAnAppendAndCutByRefsAndExpiry) {
  constexpr int kCount = 9'000;
  std::string appends = AppendJson({});
  std::string removals = Remove(1);
  for (int id = 2; id <= kCount; ++id) {
    appends += "," + AppendJson({.id = id});
    removals += "," + Remove(id);
  }
  const TableMetadata base = Must(Try(Orders(), appends + "," + SetRefJson("t", 7, "tag"))).value();
  const TableMetadata next = Must(Try(base, AppendJson({.id = kCount + 1}))).value();
  ASSERT_EQ(next.snapshots.size(), kCount + 1);
  EXPECT_EQ(next.snapshots.front(), base.snapshots.front());

  const TableMetadata referenced = Reloaded(WithOnlyReferencedSnapshots(next));
  EXPECT_EQ(referenced.snapshots.size(), 2);
  EXPECT_THAT(SerializeTableMetadata(referenced), HasSubstr("snap-7.avro"));
  EXPECT_EQ(Log(referenced), Log(next));
  EXPECT_EQ(After(next, removals).snapshots.size(), 1);
}

}  // namespace
}  // namespace tarn::iceberg
