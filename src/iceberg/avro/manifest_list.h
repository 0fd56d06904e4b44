#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "iceberg/avro/codec.h"

namespace tarn::iceberg {

enum class ManifestContent : std::uint8_t { kData, kDeletes };

// The values that one partition field takes in a manifest. Bounds are in Iceberg's single-value
// binary form.
struct FieldSummary {
  bool contains_null = false;
  std::optional<bool> contains_nan;
  std::optional<std::string> lower_bound;
  std::optional<std::string> upper_bound;

  bool operator==(const FieldSummary&) const = default;
};

// What a manifest list says about one manifest. Only format 1 may leave the counts unknown.
struct ManifestFile {
  std::string path;
  std::int64_t length = 0;
  std::int32_t partition_spec_id = 0;
  ManifestContent content = ManifestContent::kData;
  std::int64_t sequence_number = 0;
  std::int64_t min_sequence_number = 0;
  std::int64_t added_snapshot_id = 0;
  std::optional<std::int32_t> added_files_count;
  std::optional<std::int32_t> existing_files_count;
  std::optional<std::int32_t> deleted_files_count;
  std::optional<std::int64_t> added_rows_count;
  std::optional<std::int64_t> existing_rows_count;
  std::optional<std::int64_t> deleted_rows_count;
  std::vector<FieldSummary> partitions;  // In the order of the spec's fields; empty if unknown.
  std::optional<std::string> key_metadata;
  std::optional<std::int64_t> first_row_id;

  bool operator==(const ManifestFile&) const = default;
};

// Whether the manifest only records deletions, so that no later snapshot needs it.
inline bool IsSpent(const ManifestFile& listed) {
  return listed.added_files_count == 0 && listed.existing_files_count == 0;
}

// Reads formats 1 to 3. Fails with kInvalidArgument on a damaged file, kUnsupported on an unknown
// codec, and kTooLarge past the limits in avro/budget.h.
Result<std::vector<ManifestFile>> ReadManifestList(std::string_view bytes);

struct ManifestListOptions {
  int format_version = 2;
  std::int64_t snapshot_id = 0;
  std::optional<std::int64_t> parent_snapshot_id;
  std::int64_t sequence_number = 0;  // From format 2.
  std::int64_t first_row_id = 0;     // From format 3.
  avro::Codec codec = avro::Codec::kDeflate;
};

// Writes the manifests as given, assigning nothing, and leaves out the fields that the format
// lacks. Fails with kInvalidArgument on deletes in format 1 and on unknown counts after it.
Result<std::string> WriteManifestList(const std::vector<ManifestFile>& manifests,
                                      const ManifestListOptions& options = {});

}  // namespace tarn::iceberg
