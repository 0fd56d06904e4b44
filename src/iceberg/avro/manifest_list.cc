#include "iceberg/avro/manifest_list.h"

#include <algorithm>
#include <utility>

#include "iceberg/avro/record.h"
#include "iceberg/avro/record_file.h"

namespace tarn::iceberg {
namespace avro {
namespace {

Binding<FieldSummary> FieldSummaryRecord(int format_version) {
  using T = FieldSummary;
  std::vector<Field<T>> fields = {
      {kRequired, 509, "contains_null", &T::contains_null, Boolean()},
      {kOptional, 518, "contains_nan", &T::contains_nan, Boolean()},
      {kOptional, 510, "lower_bound", &T::lower_bound, Bytes()},
      {kOptional, 511, "upper_bound", &T::upper_bound, Bytes()},
  };
  return Record("r508", format_version, std::move(fields));
}

Binding<ManifestFile> ManifestFileRecord(int format_version) {
  using T = ManifestFile;
  std::vector<Field<T>> fields = {
      {kRequired, 500, "manifest_path", &T::path, String()},
      {kRequired, 501, "manifest_length", &T::length, Long()},
      {kRequired, 502, "partition_spec_id", &T::partition_spec_id, Int()},
      {kRequiredFromV2, 517, "content", &T::content, IntUpTo(ManifestContent::kDeletes)},
      {kRequiredFromV2, 515, "sequence_number", &T::sequence_number, Long()},
      {kRequiredFromV2, 516, "min_sequence_number", &T::min_sequence_number, Long()},
      {kRequired, 503, "added_snapshot_id", &T::added_snapshot_id, Long()},
      {kOptionalOnlyInV1, 504, "added_files_count", &T::added_files_count, Int()},
      {kOptionalOnlyInV1, 505, "existing_files_count", &T::existing_files_count, Int()},
      {kOptionalOnlyInV1, 506, "deleted_files_count", &T::deleted_files_count, Int()},
      {kOptionalOnlyInV1, 512, "added_rows_count", &T::added_rows_count, Long()},
      {kOptionalOnlyInV1, 513, "existing_rows_count", &T::existing_rows_count, Long()},
      {kOptionalOnlyInV1, 514, "deleted_rows_count", &T::deleted_rows_count, Long()},
      {kOptional, 507, "partitions", &T::partitions, List(508, FieldSummaryRecord(format_version))},
      {kOptional, 519, "key_metadata", &T::key_metadata, Bytes()},
      {kOptionalFromV3, 520, "first_row_id", &T::first_row_id, Long()},
  };
  return Record("manifest_file", format_version, std::move(fields));
}

}  // namespace
}  // namespace avro

namespace {

Properties HeaderOf(const ManifestListOptions& options) {
  const auto& parent = options.parent_snapshot_id;
  Properties header = {{"format-version", std::to_string(options.format_version)},
                       {"snapshot-id", std::to_string(options.snapshot_id)},
                       {"parent-snapshot-id", parent ? std::to_string(*parent) : "null"}};
  if (options.format_version >= 2)
    header["sequence-number"] = std::to_string(options.sequence_number);
  if (options.format_version >= 3) header["first-row-id"] = std::to_string(options.first_row_id);
  return header;
}

}  // namespace

Result<std::vector<ManifestFile>> ReadManifestList(std::string_view bytes) {
  static const auto record = avro::ManifestFileRecord(avro::kLatestFormat);
  auto file = TARN_TRY(avro::ReadRecordFile(bytes, record));
  return std::move(file.records);
}

Result<std::string> WriteManifestList(const std::vector<ManifestFile>& manifests,
                                      const ManifestListOptions& options) {
  TARN_TRY(avro::CheckFormat(options.format_version));
  if (options.format_version == 1 &&
      std::ranges::contains(manifests, ManifestContent::kDeletes, &ManifestFile::content)) {
    return Invalid("Delete manifests need format version 2");
  }
  return avro::WriteRecordFile(manifests, avro::ManifestFileRecord(options.format_version),
                               options.codec, HeaderOf(options));
}

}  // namespace tarn::iceberg
