#include <array>

#include "fixtures.h"

namespace tarn::iceberg {
namespace {

using testing::HasSubstr;

// Every `x-` field is one that we do not know.
const char* const kFile = R"({
  "format-version": 2, "table-uuid": "9c12d441-03fe-4693-9a96-a0705ddf69c1", "location": "s3://b/t",
  "last-sequence-number": 1, "last-updated-ms": 1800000000000, "last-column-id": 2,
  "x-table": {"a": [null, 9007199254740993, "\n"]}, "x-text": "t",
  "current-schema-id": 0,
  "schemas": [{"type": "struct", "schema-id": 0, "x-schema": 1, "fields": [
    {"id": 1, "name": "a", "required": true, "type": "int", "x-field": 1},
    {"id": 2, "name": "b", "required": true, "type":
      {"type": "list", "element-id": 3, "element": "int", "element-required": true, "x-list": 1}}]}],
  "default-spec-id": 0, "last-partition-id": 1000,
  "partition-specs": [{"spec-id": 0, "x-spec": 1, "fields": [
    {"name": "p", "transform": "zOrder[3]", "source-id": 1, "field-id": 1000, "x-partition": 1}]}],
  "default-sort-order-id": 1,
  "sort-orders": [{"order-id": 1, "x-order": 1, "fields": [{"transform": "identity",
    "source-id": 1, "direction": "asc", "null-order": "nulls-first", "x-sort": 1}]}],
  "properties": {}, "current-snapshot-id": 1,
  "refs": {"main": {"snapshot-id": 1, "type": "branch", "x-ref": 1}},
  "snapshots": [{"snapshot-id": 1, "sequence-number": 1, "timestamp-ms": 1800000000000,
    "summary": {"operation": "append"}, "manifest-list": "a b.avro", "x-snapshot": [true]}],
  "statistics": [{"snapshot-id": 1, "statistics-path": "s", "file-size-in-bytes": 2,
    "file-footer-size-in-bytes": 1, "blob-metadata": [], "x-statistics": 1}],
  "partition-statistics": [],
  "snapshot-log": [{"timestamp-ms": 1800000000001, "snapshot-id": 1}],
  "metadata-log": [{"timestamp-ms": 1800000000002, "metadata-file": "0.json"}]
})";

using Edit = std::array<const char*, 3>;

void ExpectRefusals(std::initializer_list<Edit> edits) {
  for (const auto& [from, to, fault] : edits) {
    EXPECT_THAT(ParseTableMetadata(Replaced(kFile, from, to)), IsInvalid(fault)) << to;
  }
}

TEST(TableFile, IsWrittenBackAsItWasRead) {
  EXPECT_PRED2(SameJson, SerializeTableMetadata(Must(ParseTableMetadata(kFile))), kFile);
}

TEST(TableFile, UnknownFieldsSurviveACommit) {
  const std::string text =
      SerializeTableMetadata(After(Must(ParseTableMetadata(kFile)), AppendJson({.id = 2})));
  for (const char* place : {"table", "schema", "field", "list", "spec", "partition", "order",
                            "sort", "ref", "snapshot", "statistics"}) {
    EXPECT_THAT(text, HasSubstr(fmt::format(R"("x-{}":)", place)));
  }
}

TEST(TableFile, TheCurrentSnapshotImpliesMain) {
  const TableMetadata table = Must(ParseTableMetadata(Replaced(kFile, R"("refs")", R"("x-refs")")));
  EXPECT_EQ(table.refs.at("main").snapshot_id, SnapshotId{1});
}

TEST(TableFile, RefusesMalformedTextWhereverItIs) {
  ExpectRefusals({{"[true]", "[tru]", "Malformed"},
                  {"[true]", "[1 2]", "Malformed"},
                  {"[true]", "[true}", "Malformed"},
                  {"a b.avro", R"(a\qb)", "Malformed"},
                  {"a b.avro", "a\xff", "Malformed"},
                  {R"("x-text": "t")", R"("x-text": "t": 1)", "Malformed"},
                  {R"("x-text": "t")", R"("x-text": nul)", "Malformed"},
                  {R"("x-text": "t")", R"("snapshots": [])", "repeated"},
                  {R"("snapshot-id": 1}],)", R"("snapshot-id": 1,}],)", "Malformed"},
                  {R"("snapshot-id": 1}],)", R"("snapshot-id": 1},],)", "Malformed"}});
  const std::string file = kFile;
  EXPECT_THAT(ParseTableMetadata(file + "{}"), IsInvalid("Malformed"));
  for (std::size_t size = 0; size < file.size(); size += 7) {
    EXPECT_THAT(ParseTableMetadata(file.substr(0, size)), IsInvalid("")) << size;
  }
}

TEST(TableFile, BoundsDepth) {
  const std::string deep = std::string(100'000, '[') + std::string(100'000, ']');
  const std::string short_but_deep = std::string(2'000, '[') + std::string(2'000, ']');
  ExpectRefusals({{"[true]", deep.c_str(), "deep"},
                  {"[true]", short_but_deep.c_str(), "deep"},
                  {R"("t",)", (deep + ",").c_str(), "deep"}});
}

TEST(TableFile, RefusesWhatJavaRefuses) {
  ExpectRefusals({
      {R"("table-uuid")", R"("x")", "UUID is required"},
      {R"("format-version": 2)", R"("format-version": 3)", "next-row-id"},
      {R"("last-sequence-number": 1)", R"("last-sequence-number": 0)", "greater than last"},
      {R"("current-snapshot-id": 1)", R"("current-snapshot-id": 2)", "does not match main"},
      {R"("current-snapshot-id": 1)", R"("current-snapshot-id": -1)", "main branch exists"},
      {R"("refs": {)", R"("refs": {"t": {"snapshot-id": 2, "type": "tag"},)", "reference t"},
      {R"("properties": {})", R"("properties": null)", "must not be null"},
      {R"("x-snapshot": [true])", R"("parent-snapshot-id": null)", "invalid parent-snapshot-id"},
      {R"("x-snapshot": [true])", R"("first-row-id": 0)", "added-rows is required"},
      {R"("operation": "append")", R"("rows": 1)", "summary.rows must be a string"},
      {R"("manifest-list")", R"("x")", "no manifest-list"},
      {R"("snapshots": [)", R"("snapshots": [{"snapshot-id":1,"timestamp-ms":1,"manifests":[]},)",
       "More than one snapshot"},
      {R"("schemas": [)", R"("schemas": [{"type": "struct", "fields": []},)",
       "More than one schema"},
      {R"("element-id": 3)", R"("element-id": 1)", "multiple fields for id"},
      {"zOrder[3]", "day", "Invalid source type int"},
      {"1800000000001", "1800000060001", "before the last snapshot-log entry"},
      {"1800000000002", "1800000060001", "before the last metadata-log entry"},
      {R"("snapshot-log": [)",
       R"("snapshot-log": [{"timestamp-ms":1900000000000,"snapshot-id":1},)",
       "Expected sorted snapshot-log"},
  });
}

}  // namespace
}  // namespace tarn::iceberg
