#include "iceberg/avro/manifest_list.h"

#include "iceberg/avro/container.h"
#include "iceberg/avro/values.h"
#include "samples.h"
#include "support/matchers.h"

namespace tarn::iceberg {
namespace {

using testing::ElementsAre;
using testing::Pair;

// A list of one manifest whose record starts with `field`. The required fields follow, out of order
// and under misleading names.
Result<std::vector<ManifestFile>> ReadListWith(std::string_view field, const std::string& value) {
  const std::string schema = fmt::format(R"({{"type": "record", "name": "r", "fields": [{},
      {{"name": "manifest_length", "field-id": 503, "type": "int"}},
      {{"name": "added_snapshot_id", "field-id": 501, "type": ["long", "null"]}},
      {{"name": "manifest_path", "field-id": 502, "type": "long"}},
      {{"name": "other", "field-id": 500, "type": "string"}}]}})",
                                         field);
  return ReadManifestList(FileOf(schema, value + Longs({7, 0, 8, 9, 1}) + "p"));
}

TEST(ManifestList, RoundTripsInEveryFormatAndCodec) {
  for (const int version : {1, 2, 3}) {
    for (const avro::Codec codec : kCodecs) {
      const std::vector manifests = {FullManifestFile(version), WithCounts({.path = "m"}, {})};
      const std::string bytes =
          Must(WriteManifestList(manifests, {.format_version = version, .codec = codec}));
      EXPECT_EQ(Must(ReadManifestList(bytes)), manifests) << version << avro::CodecName(codec);
    }
  }
}

TEST(ManifestList, WritesItsHeader) {
  const std::string bytes = Must(WriteManifestList(
      {}, {.format_version = 3, .snapshot_id = 5, .sequence_number = 6, .first_row_id = 7}));
  EXPECT_THAT(Must(avro::ReadContainer(bytes, avro::Skip)),
              ElementsAre(Pair("first-row-id", "7"), Pair("format-version", "3"),
                          Pair("parent-snapshot-id", "null"), Pair("sequence-number", "6"),
                          Pair("snapshot-id", "5")));
}

TEST(ManifestList, RefusesToWriteWhatTheFormatCannotHold) {
  EXPECT_THAT(WriteManifestList({{.path = "m"}}, {.format_version = 1}), IsOk());
  EXPECT_THAT(WriteManifestList({{.path = "m"}}),
              FailsWith(ErrorCode::kInvalidArgument, "added_files_count"));
  EXPECT_THAT(WriteManifestList({FullManifestFile(2)}, {.format_version = 1}),
              FailsWith(ErrorCode::kInvalidArgument, "version 2"));
}

TEST(ManifestList, ReadsByIdAndSkipsUnknownFieldsOfEveryType) {
  const auto manifests = Must(ReadListWith(
      R"({"name": "content", "field-id": 999, "type": {"type": "record", "name": "a.b", "fields": [
            {"type": {"type": "fixed", "name": "two", "size": 2}},
            {"type": "two"},
            {"type": ["null", "a.two"]},
            {"type": {"type": "enum", "name": "e", "symbols": ["x", "y"]}},
            {"type": {"type": "map", "values": "float"}},
            {"type": {"type": "array", "items": "long"}}]}})",
      "aabb" + Longs({1}) + "cc" + Longs({1, 1, 1}) + "kffff" + Longs({0, -2, 2, 5, 6, 1, 7, 0})));
  EXPECT_THAT(manifests,
              ElementsAre(ManifestFile{
                  .path = "p", .length = 8, .partition_spec_id = 9, .added_snapshot_id = 7}));
}

TEST(ManifestList, RefusalsNameTheField) {
  EXPECT_THAT(ReadListWith(R"({"field-id": 517, "type": "int"})", Longs({2})),
              FailsWith(ErrorCode::kInvalidArgument, "content: Unknown value 2"));
  EXPECT_THAT(
      ReadListWith(R"({"field-id": 515, "type": "string"})", Longs({0})),
      FailsWith(ErrorCode::kInvalidArgument, "sequence_number: Expected long, found string"));
  EXPECT_THAT(ReadListWith(R"({"field-id": 504, "type": "long"})", Longs({1LL << 31U})),
              FailsWith(ErrorCode::kInvalidArgument, "added_files_count: 2147483648 does not fit"));
}

}  // namespace
}  // namespace tarn::iceberg
