#include "iceberg/avro/manifest.h"

#include <limits>

#include "samples.h"
#include "support/matchers.h"

namespace tarn::iceberg {
namespace {

using enum EntryStatus;
using testing::ElementsAre;
using testing::Pair;

Result<Manifest> Reread(const std::vector<ManifestEntry>& entries, const ManifestFile& listed) {
  return ReadManifest(Must(WriteManifest(entries, {.format_version = 3})), listed);
}

TEST(Manifest, RoundTripsInEveryFormatAndCodec) {
  for (const int version : {1, 2, 3}) {
    for (const avro::Codec codec : kCodecs) {
      SCOPED_TRACE(fmt::format("format {}, {}", version, avro::CodecName(codec)));
      const std::vector entries(600, FullEntry(version));  // More than one block.
      const std::string bytes = Must(WriteManifest(entries, OptionsForFullEntry(version, codec)));
      EXPECT_TRUE(Must(ReadManifest(bytes, {})).entries == entries);
    }
  }
}

TEST(Manifest, KeepsItsHeader) {
  const std::string bytes = Must(WriteManifest(
      {}, {.schema = "{}", .schema_id = 4, .partition_spec = "[ ]", .partition_spec_id = 5}));
  const Manifest manifest = Must(ReadManifest(bytes, {}));
  EXPECT_TRUE(manifest.entries.empty());
  EXPECT_THAT(manifest.metadata,
              ElementsAre(Pair("content", "data"), Pair("format-version", "2"),
                          Pair("partition-spec", "[ ]"), Pair("partition-spec-id", "5"),
                          Pair("schema", "{}"), Pair("schema-id", "4")));
}

TEST(Manifest, OnlyAddedEntriesInheritSequenceNumbers) {
  const auto entries =
      Must(Reread({{}, {.snapshot_id = 1, .sequence_number = 2}, {.status = kExisting}},
                  {.sequence_number = 9, .added_snapshot_id = 77}))
          .entries;
  const auto numbers = [&](std::size_t i) {
    return std::tuple(entries[i].snapshot_id, entries[i].sequence_number,
                      entries[i].file_sequence_number);
  };
  EXPECT_EQ(numbers(0), std::tuple(77, 9, 9));
  EXPECT_EQ(numbers(1), std::tuple(1, 2, 9));
  EXPECT_EQ(numbers(2), std::tuple(77, std::nullopt, std::nullopt));
}

TEST(Manifest, LiveFilesWithoutRowIdsInheritThem) {
  const Manifest manifest = Must(Reread({{.file = {.record_count = 5}},
                                         {.file = {.record_count = 50, .first_row_id = 3}},
                                         {.status = kDeleted, .file = {.record_count = 500}},
                                         {.status = kExisting, .file = {.record_count = 7}},
                                         {}},
                                        {.first_row_id = 100}));
  std::vector<std::optional<std::int64_t>> ids;
  ids.reserve(manifest.entries.size());
  for (const ManifestEntry& entry : manifest.entries) ids.push_back(entry.file.first_row_id);
  EXPECT_THAT(ids, ElementsAre(100, 3, std::nullopt, 105, 112));
  EXPECT_EQ(Must(Reread({{}}, {})).entries[0].file.first_row_id, std::nullopt);
}

TEST(Manifest, RefusesRowIdsThatOverflow) {
  EXPECT_THAT(Reread({{.file = {.record_count = std::numeric_limits<std::int64_t>::max()}}},
                     {.first_row_id = 1}),
              FailsWith(ErrorCode::kInvalidArgument, "Cannot number"));
}

TEST(Manifest, RefusesToWriteWhatTheFormatCannotHold) {
  const ManifestEntry deletes{
      .file = {.content = FileContent::kPositionDeletes, .content_offset = 4}};
  EXPECT_THAT(WriteManifest({{}, deletes}), FailsWith(ErrorCode::kInvalidArgument, "both"));
  EXPECT_THAT(WriteManifest({deletes}, {.format_version = 1}),
              FailsWith(ErrorCode::kInvalidArgument, "version 2"));
  EXPECT_THAT(WriteManifest({deletes}), FailsWith(ErrorCode::kInvalidArgument, "version 3"));
  EXPECT_THAT(WriteManifest({{}}, {.format_version = 1}),
              FailsWith(ErrorCode::kInvalidArgument, "snapshot_id"));
  EXPECT_THAT(WriteManifest({}, {.format_version = 4}), FailsWith(ErrorCode::kUnsupported));
}

TEST(Manifest, RefusesToWriteATupleOfAnotherType) {
  ManifestEntry entry = FullEntry(2);
  EXPECT_THAT(WriteManifest({entry}), FailsWith(ErrorCode::kInvalidArgument, "field ids"));
  entry.file.partition.back().value = "too long";
  EXPECT_THAT(
      WriteManifest({entry}, OptionsForFullEntry(2, avro::Codec::kNull)),
      FailsWith(ErrorCode::kInvalidArgument, "data_file: partition: The value does not fit"));
}

TEST(Manifest, IsNotAManifestList) {
  EXPECT_THAT(ReadManifest(Must(WriteManifestList({FullManifestFile(2)})), {}),
              FailsWith(ErrorCode::kInvalidArgument, "Missing required field: status"));
}

}  // namespace
}  // namespace tarn::iceberg
