#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/clock.h"
#include "base/result.h"
#include "iceberg/ids.h"
#include "iceberg/unknown_fields.h"

namespace tarn::iceberg {

constexpr std::string_view kMainBranch = "main";

// What a file has for the current snapshot of a table without one.
constexpr SnapshotId kNoSnapshot{-1};

// The row ids that a snapshot of format version 3 assigns. Neither number is negative.
struct RowRange {
  std::int64_t first_row_id = 0;
  std::int64_t added_rows = 0;
};

// Made only by the codec, which keeps the fields and the bytes in step.
struct Snapshot {
  SnapshotId id{};
  std::optional<SnapshotId> parent_id;
  std::int64_t sequence_number = 0;
  Timestamp timestamp;
  std::optional<std::string> manifest_list;
  std::vector<std::string> manifests;  // Format version 1 may name these in place of a list.
  std::optional<SchemaId> schema_id;
  std::optional<RowRange> rows;
  std::string serialized;  // All of it, with the summary and unknown fields.
};

struct SnapshotRef {
  enum class Kind : std::uint8_t { kBranch, kTag };

  struct Retention {
    std::optional<std::int32_t> min_snapshots_to_keep;
    std::optional<std::chrono::milliseconds> max_snapshot_age;
    std::optional<std::chrono::milliseconds> max_ref_age;

    bool operator==(const Retention&) const = default;
  };

  SnapshotId snapshot_id{};
  Kind kind = Kind::kBranch;
  Retention retention;
  UnknownFields unknown;
};

// `branch` or `tag`.
std::string_view ToString(SnapshotRef::Kind kind);

// Refuses limits that are not positive, and those of a branch on a tag.
Status CheckRetention(const SnapshotRef& ref);

}  // namespace tarn::iceberg
