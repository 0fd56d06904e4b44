#include "maintenance/retention.h"

#include "support/matchers.h"

namespace tarn::maintenance {
namespace {

using iceberg::SnapshotId;
using std::chrono::days;
using testing::ElementsAre;

class RetentionTest : public testing::Test {
 protected:
  void Add(std::int64_t id, std::int64_t parent, days age, const std::string& summary = "") {
    table_.snapshots.push_back(std::make_shared<iceberg::Snapshot>(iceberg::Snapshot{
        .id = SnapshotId{id},
        .parent_id = parent == 0 ? std::nullopt : std::optional(SnapshotId{parent}),
        .timestamp = now_ - age,
        .serialized = R"({"summary":{)" + summary + "}}"}));
  }

  iceberg::SnapshotRef& Ref(const std::string& name, std::int64_t id) {
    return table_.refs[name] = {.snapshot_id = SnapshotId{id}};
  }

  std::vector<std::int64_t> ExpiredIds() const {
    std::vector<std::int64_t> ids;
    for (const SnapshotId id : FindExpired(table_, {}, now_).snapshots) {
      ids.push_back(std::to_underlying(id));
    }
    return ids;
  }

  const Timestamp now_{days(20'000)};
  iceberg::TableMetadata table_;
};

TEST_F(RetentionTest, AStagedSnapshotGoesByAgeAlone) {
  Add(1, 0, days(9));
  Add(2, 1, days(8));
  Add(3, 1, days(1));
  Ref("main", 1);
  EXPECT_THAT(ExpiredIds(), ElementsAre(2));
}

TEST_F(RetentionTest, ABranchsOwnAgeOutranksTheTables) {
  Add(1, 0, days(30));
  Add(2, 1, days(20));
  Add(3, 2, days(10));
  Add(4, 3, days(9));
  Add(5, 4, days(8));
  Ref("main", 5);
  Ref("side", 3).retention.max_snapshot_age = days(25);
  EXPECT_THAT(ExpiredIds(), ElementsAre(1, 4));
}

TEST_F(RetentionTest, MainOutlivesAnyRefAge) {
  Add(1, 0, days(9));
  Ref("main", 1).retention.max_ref_age = days(1);
  Ref("side", 1).retention.max_ref_age = days(1);
  EXPECT_THAT(FindExpired(table_, {}, now_).refs, ElementsAre("side"));
}

TEST_F(RetentionTest, EachActiveSinkKeepsItsChain) {
  const auto sink = [](char name) {
    return fmt::format(R"("flink.job-id":"j","flink.operator-id":"{}")", name);
  };
  Add(1, 0, days(8), sink('a'));
  Add(2, 1, days(6), sink('b'));
  Add(3, 2, days(6), sink('b'));
  Add(4, 3, days(6), sink('c'));
  Add(5, 4, days(6));
  Ref("main", 5);
  EXPECT_THAT(ExpiredIds(), ElementsAre(1, 2));
}

TEST_F(RetentionTest, ARingOfParentsEnds) {
  Add(1, 2, days(9));
  Add(2, 1, days(9));
  Ref("main", 2);
  EXPECT_THAT(ExpiredIds(), ElementsAre(1));
}

}  // namespace
}  // namespace tarn::maintenance
