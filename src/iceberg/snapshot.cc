#include "iceberg/snapshot.h"

namespace tarn::iceberg {
namespace {

template <class T>
Status CheckPositive(const std::optional<T>& limit, std::string_view name) {
  if (limit && *limit <= T{}) return Invalid("{} must be greater than 0", name);
  return {};
}

}  // namespace

std::string_view ToString(SnapshotRef::Kind kind) {
  return kind == SnapshotRef::Kind::kBranch ? "branch" : "tag";
}

Status CheckRetention(const SnapshotRef& ref) {
  const SnapshotRef::Retention& retention = ref.retention;
  if (ref.kind == SnapshotRef::Kind::kTag &&
      (retention.min_snapshots_to_keep || retention.max_snapshot_age)) {
    return Invalid("Tags do not support min-snapshots-to-keep or max-snapshot-age-ms");
  }
  TARN_TRY(CheckPositive(retention.min_snapshots_to_keep, "min-snapshots-to-keep"));
  TARN_TRY(CheckPositive(retention.max_snapshot_age, "max-snapshot-age-ms"));
  return CheckPositive(retention.max_ref_age, "max-ref-age-ms");
}

}  // namespace tarn::iceberg
