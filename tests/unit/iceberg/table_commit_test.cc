#include <array>
#include <chrono>

#include "fixtures.h"
#include "iceberg/json/portable.h"

namespace tarn::iceberg {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string Upgrade(int format_version) {
  return fmt::format(R"({{"action":"upgrade-format-version","format-version":{}}})",
                     format_version);
}

std::string SetProperty(std::string_view key, std::string_view value) {
  return fmt::format(R"({{"action":"set-properties","updates":{{"{}":"{}"}}}})", key, value);
}

TEST(Requirements, FailAsConflictsInJavasWords) {
  const TableMetadata table = After(Orders(), AppendJson({}));
  const auto check = [&](std::string_view type, std::string_view fields) {
    return Apply(
        table, Must(CommitOf("", fmt::format(R"({{"type":"assert-{}",{}}})", type, fields))), kNow);
  };
  using Row = std::array<const char*, 4>;
  for (const auto& [type, met, failed, message] :
       {Row{"table-uuid", R"("uuid":"9C12D441-03FE-4693-9A96-A0705DDF69C1")", R"("uuid":"u")",
            "UUID does not match"},
        {"ref-snapshot-id", R"("ref":"main","snapshot-id":1)", R"("ref":"main","snapshot-id":2)",
         "branch main has changed: expected id 2 != 1"},
        {"ref-snapshot-id", R"("ref":"b","snapshot-id":null)", R"("ref":"main")",
         "branch main was created concurrently"},
        {"ref-snapshot-id", R"("ref":"b")", R"("ref":"b","snapshot-id":1)",
         "branch or tag b is missing, expected 1"},
        {"last-assigned-field-id", R"("last-assigned-field-id":3)", R"("last-assigned-field-id":2)",
         "last assigned field id changed"},
        {"current-schema-id", R"("current-schema-id":0)", R"("current-schema-id":1)",
         "current schema changed"},
        {"last-assigned-partition-id", R"("last-assigned-partition-id":999)",
         R"("last-assigned-partition-id":0)", "last assigned partition id changed"},
        {"default-spec-id", R"("default-spec-id":0)", R"("default-spec-id":1)",
         "default partition spec changed"},
        {"default-sort-order-id", R"("default-sort-order-id":0)", R"("default-sort-order-id":1)",
         "default sort order changed"}}) {
    EXPECT_THAT(check(type, met), IsOk());
    EXPECT_THAT(check(type, failed), IsConflict(fmt::format("Requirement failed: {}", message)));
  }
  EXPECT_THAT(check("create", R"("x":0)"), IsConflict("table already exists"));
}

TEST(TableCommit, RefusesWhatIsNotForTables) {
  EXPECT_THAT(CommitOf(R"({"action":"set-current-view-version"})"), IsInvalid("to a table"));
  EXPECT_THAT(CommitOf("", R"({"type":"assert-view-uuid"})"), IsInvalid("of a table"));
  EXPECT_THAT(CommitOf("{}"), IsInvalid("action"));
  EXPECT_THAT(CommitOf("1"), IsInvalid("Each item of updates"));
}

TEST(TableCommit, RefusesJsonThatCouldNotBeReadBack) {
  const std::string long_key(kMaxKeyBytes + 1, 'k');
  EXPECT_THAT(CommitOf(SetProperty(long_key, "v")), IsInvalid("key is longer"));
  EXPECT_THAT(CommitOf(SetRefJson(long_key, 1)), IsInvalid("key is longer"));
  EXPECT_THAT(CommitOf(AddSnapshotJson({.more = R"(,"x":1e999)"})), IsInvalid("too large"));
  const std::string deep = std::string(kMaxOpaqueDepth, '[') + std::string(kMaxOpaqueDepth, ']');
  EXPECT_THAT(CommitOf(EvolveJson(Column(1, "a", "int", R"(,"x":)" + deep))), IsInvalid("deeply"));
}

TEST(TableCommit, UpgradesButNeverDowngrades) {
  const TableMetadata v1 = After(Orders(1), AppendJson({.sequence_number = 0}));
  EXPECT_THAT(SerializeTableMetadata(v1), HasSubstr(R"("partition-spec":[])"));
  const TableMetadata v3 = After(v1, Upgrade(3));
  EXPECT_THAT(SerializeTableMetadata(v3), HasSubstr(R"("last-sequence-number":0,"next-row-id":0)"));
  EXPECT_THAT(SerializeTableMetadata(Orders(3)), HasSubstr(R"("current-snapshot-id":null)"));
  EXPECT_FALSE(Must(Try(v3, Upgrade(3))));
  EXPECT_THAT(Try(v3, Upgrade(2)), IsInvalid("Cannot downgrade v3 table to v2"));
  EXPECT_THAT(Try(v3, Upgrade(4)), IsInvalid("Unsupported format version"));
}

TEST(TableCommit, ATableWithoutAUuidNeedsOneToUpgrade) {
  TableMetadata table = Orders(1);
  table.uuid.clear();
  EXPECT_THAT(Try(Reloaded(table), Upgrade(2)), IsInvalid("UUID is required"));
  EXPECT_THAT(Try(table, R"({"action":"assign-uuid","uuid":"u"})"), IsInvalid("invalid UUID"));
  EXPECT_EQ(
      After(table, fmt::format(R"({},{{"action":"assign-uuid","uuid":"{}"}})", Upgrade(2), kUuid))
          .uuid,
      kUuid);
}

TEST(TableCommit, SetsPropertiesAndLocation) {
  const TableMetadata table =
      After(Orders(), R"({"action":"set-properties","updated":{"a":"\u0000é"}},
      {"action":"remove-properties","removed":["write.parquet.compression-codec","absent"]},
      {"action":"set-location","location":"s3://b/t/"})");
  EXPECT_THAT(table.properties, ElementsAre(testing::Pair("a", std::string("\0é", 3))));
  EXPECT_EQ(table.location, "s3://b/t");
  EXPECT_FALSE(Must(Try(table, R"({"action":"set-properties","updates":{}})")));
  EXPECT_THAT(Try(table, R"({"action":"set-location","location":"/"})"), IsInvalid("empty"));
  EXPECT_THAT(Try(table, SetProperty("write.metadata.previous-versions-max", "x")),
              IsInvalid("integer"));
}

TEST(TableCommit, AddsAndRemovesEncryptionKeys) {
  const std::string add = R"({"action":"add-encryption-key",
      "encryption-key":{"key-id":"k","encrypted-key-metadata":"a2V5cw=="}})";
  const TableMetadata table = After(Orders(3), add);
  EXPECT_THAT(SerializeTableMetadata(table), HasSubstr("a2V5cw=="));
  EXPECT_FALSE(Must(Try(table, add)));
  EXPECT_THAT(Try(table, Replaced(add, "==", "=")), IsInvalid("Base64"));
  EXPECT_THAT(After(table, R"({"action":"remove-encryption-key","key-id":"k"})").encryption_keys,
              IsEmpty());
}

TEST(MetadataLog, IsTrimmedToItsCapacity) {
  TableMetadata table = After(Orders(), SetProperty("write.metadata.previous-versions-max", "2"));
  EXPECT_THAT(table.metadata_log, IsEmpty());
  EXPECT_THAT(LogPreviousFile(table, "0.json", kNow), IsEmpty());
  EXPECT_THAT(LogPreviousFile(table, "1.json", kNow), IsEmpty());
  EXPECT_THAT(LogPreviousFile(table, "2.json", kNow), ElementsAre("0.json"));
  table = After(table, SetProperty("write.metadata.previous-versions-max", "0"));
  EXPECT_THAT(LogPreviousFile(table, "3.json", kNow), ElementsAre("1.json", "2.json"));
  EXPECT_EQ(*Reloaded(table).metadata_log.at(0).file, "3.json");
}

TEST(MetadataLog, NeverRunsBackwards) {
  TableMetadata table = Orders();
  LogPreviousFile(table, "0.json", kNow + 1h);
  LogPreviousFile(table, "1.json", kNow);
  EXPECT_EQ(Reloaded(table).last_updated, kNow + 1h);
}

}  // namespace
}  // namespace tarn::iceberg
