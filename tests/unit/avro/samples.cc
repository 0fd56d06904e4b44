#include "samples.h"

#include <limits>

#include "iceberg/avro/container.h"

namespace tarn::iceberg {
namespace {

using namespace std::string_literals;

DataFile FullDataFile(int format_version) {
  DataFile file{
      .path = "file:///t/data/é.orc",
      .format = "ORC",
      .partition = {{1000, {}},
                    {1001, true},
                    {1002, -3},
                    {1003, std::int64_t{1} << 40U},
                    {1004, 1.5F},
                    {1005, -2.25},
                    {1006, "text"s},
                    {1007, "\0\xff"s}},
      .record_count = 10,
      .file_size_in_bytes = 11,
      .column_sizes = {{1, 12}, {2, 13}},
      .value_counts = {{1, 14}},
      .null_value_counts = {{1, 15}},
      .nan_value_counts = {{2, 16}},
      .lower_bounds = {{1, "\0a"s}},
      .upper_bounds = {{1, "\xffz"}},
      .key_metadata = "key",
      .split_offsets = {4, 17},
      .sort_order_id = 18,
  };
  if (format_version == 1) file.block_size_in_bytes = 19;
  if (format_version >= 2) {
    file.content = FileContent::kEqualityDeletes;
    file.equality_ids = {1, 2};
    file.referenced_data_file = "file:///t/data/other.orc";
  }
  if (format_version >= 3) {
    file.first_row_id = 20;
    file.content_offset = 21;
    file.content_size_in_bytes = 22;
  }
  return file;
}

}  // namespace

ManifestFile FullManifestFile(int format_version) {
  ManifestFile manifest{
      .path = "file:///t/metadata/m.avro",
      .length = 1,
      .partition_spec_id = 2,
      .added_snapshot_id = std::numeric_limits<std::int64_t>::min(),
      .added_files_count = 3,
      .existing_files_count = 4,
      .deleted_files_count = 5,
      .added_rows_count = 6,
      .existing_rows_count = 7,
      .deleted_rows_count = 8,
      .partitions =
          {{},
           {.contains_null = true, .contains_nan = false, .lower_bound = "", .upper_bound = "z"}},
      .key_metadata = "key",
  };
  if (format_version >= 2) {
    manifest.content = ManifestContent::kDeletes;
    manifest.sequence_number = 10;
    manifest.min_sequence_number = 9;
  }
  if (format_version >= 3) manifest.first_row_id = 11;
  return manifest;
}

ManifestEntry FullEntry(int format_version) {
  return {.status = EntryStatus::kExisting,
          .snapshot_id = std::numeric_limits<std::int64_t>::max(),
          .sequence_number = format_version == 1 ? 0 : 7,
          .file_sequence_number = format_version == 1 ? 0 : 8,
          .file = FullDataFile(format_version)};
}

ManifestOptions OptionsForFullEntry(int format_version, avro::Codec codec) {
  constexpr const char* kFields = R"([
      {"name": "a", "field-id": 1000, "type": ["null", "int"]},
      {"name": "b", "field-id": 1001, "type": ["null", "boolean"]},
      {"name": "c", "field-id": 1002, "type": ["null", {"type": "int", "logicalType": "date"}]},
      {"name": "d", "field-id": 1003, "type": "long"},
      {"name": "e", "field-id": 1004, "type": ["null", "float"]},
      {"name": "f", "field-id": 1005, "type": ["null", "double"]},
      {"name": "g", "field-id": 1006, "type": ["null", "string"]},
      {"name": "h", "field-id": 1007, "type": ["null", {"type": "fixed", "name": "f2", "size": 2}]}
  ])";
  return {.format_version = format_version, .partition_avro_fields = kFields, .codec = codec};
}

std::string Longs(std::initializer_list<std::int64_t> values) {
  std::string out;
  for (const std::int64_t value : values) avro::AppendLong(out, value);
  return out;
}

std::string FileOf(std::string_view schema, std::string_view record, avro::Codec codec) {
  avro::ContainerWriter writer(schema, codec, {});
  writer.Append(record);
  return std::move(writer).Finish();
}

}  // namespace tarn::iceberg
