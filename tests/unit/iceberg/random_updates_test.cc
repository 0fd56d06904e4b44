#include <chrono>
#include <random>

#include "fixtures.h"

namespace tarn::iceberg {
namespace {

// Draws from small ranges, so that updates often meet what earlier ones made, and often miss it.
class UpdateSource {
 public:
  explicit UpdateSource(unsigned seed) : random_(seed) {}

  int Below(int limit) { return static_cast<int>(random_() % limit); }

  // Up to five minutes either way.
  std::chrono::seconds Skew() { return std::chrono::seconds((Below(21) - 10) * 30); }

  std::string Next(const TableMetadata& table, Timestamp now) {
    const int id = Below(12);
    switch (Below(13)) {
      case 0:
        return EvolveJson(Columns());
      case 1:
        return Spec();
      case 2:
        return Order();
      case 3:
        return fmt::format(R"({{"action":"remove-schemas","schema-ids":[{}]}})", id % 4);
      case 4:
        return fmt::format(R"({{"action":"remove-partition-specs","spec-ids":[{}]}})", id % 4);
      case 5:
        return fmt::format(R"({{"action":"set-default-spec","spec-id":{}}})", id % 3);
      case 6:
        return fmt::format(R"({{"action":"remove-snapshots","snapshot-ids":[{}]}})", id);
      case 7:
        return fmt::format(R"({{"action":"remove-snapshot-ref","ref-name":"{}"}})", RefName());
      case 8:
        return SetRefJson(RefName(), id, id % 3 == 0 ? "tag" : "branch");
      case 9:
        return fmt::format(R"({{"action":"upgrade-format-version","format-version":{}}})",
                           table.format_version + (id / 9));
      default:
        return Append(table, id, now);
    }
  }

 private:
  const char* Pick(std::initializer_list<const char*> choices) {
    return choices.begin()[Below(static_cast<int>(choices.size()))];
  }

  const char* RefName() { return Pick({"main", "main", "audit"}); }
  const char* TransformName() { return Pick({"identity", "bucket[4]", "day", "void", "future"}); }

  std::string Columns() {
    std::string columns = Column(1, "id", "long");
    for (int count = Below(3); count > 0; --count) {
      const int id = 2 + Below(4);
      const char* name = Pick({"at", "note", "p", "q"});
      columns += "," + Column(id, name, Pick({"timestamptz", "string", "double", "variant"}));
    }
    return columns;
  }

  std::string Spec() {
    const int source_id = 1 + Below(4);
    const char* name = Pick({"p", "q", "id"});
    return fmt::format(R"({{"action":"add-spec","spec":{{"fields":[{{"source-id":{},"name":"{}",
        "transform":"{}"}}]}}}},{{"action":"set-default-spec","spec-id":-1}})",
                       source_id, name, TransformName());
  }

  std::string Order() {
    const int source_id = 1 + Below(4);
    return fmt::format(R"({{"action":"add-sort-order","sort-order":{{"order-id":1,"fields":[
            {{"source-id":{},"transform":"{}","direction":"asc","null-order":"nulls-last"}}]}}}},
        {{"action":"set-default-sort-order","sort-order-id":-1}})",
                       source_id, TransformName());
  }

  std::string Append(const TableMetadata& table, int id, Timestamp now) {
    const TestSnapshot snapshot{
        .id = id,
        .sequence_number = table.format_version == 1 ? 0 : table.last_sequence_number + Below(4),
        .timestamp = now + Skew(),
        .more = fmt::format(R"(,"schema-id":{},"first-row-id":{},"added-rows":2)",
                            table.current_schema_id, table.next_row_id + Below(4))};
    return AppendJson(snapshot, RefName());
  }

  std::mt19937 random_;
};

void ExpectSoundStep(const TableMetadata& base, const TableMetadata& next) {
  EXPECT_GE(next.last_updated, base.last_updated);
  EXPECT_GE(next.last_sequence_number, base.last_sequence_number);
  EXPECT_GE(next.next_row_id, base.next_row_id);
  EXPECT_GE(next.last_column_id, base.last_column_id);
  if (const auto current = CurrentSnapshotId(next)) {
    ASSERT_FALSE(next.snapshot_log.empty());
    EXPECT_EQ(next.snapshot_log.back().snapshot_id, current);
  }
}

TEST(RandomUpdates, AlwaysLeaveATableThatLoadsAndWritesBackTheSame) {
  int commits = 0;
  for (unsigned seed = 0; seed < 30; ++seed) {
    UpdateSource source(seed);
    TableMetadata table = Orders(1 + static_cast<int>(seed % 3));
    Timestamp now = kNow;
    for (int step = 0; step < 60; ++step) {
      now += source.Skew();
      std::string updates = source.Next(table, now);
      while (source.Below(2) == 0) updates += "," + source.Next(table, now);
      SCOPED_TRACE(fmt::format("seed {}, step {}: {}", seed, step, updates));
      std::optional<TableMetadata> next =
          Apply(table, Must(CommitOf(updates)), now).value_or(std::nullopt);
      if (!next) continue;
      LogPreviousFile(*next, "previous.json", table.last_updated);
      ExpectSoundStep(table, *next);
      ASSERT_NO_THROW(table = Reloaded(*next));
      ++commits;
    }
  }
  EXPECT_GT(commits, 400);
}

}  // namespace
}  // namespace tarn::iceberg
