#include "snapshots/conflicts.h"

#include <algorithm>
#include <map>
#include <set>

#include "iceberg/ancestry.h"
#include "iceberg/by_id.h"

namespace tarn::snapshots {
namespace {

// Whether rows of `written` are rows of `now`, and lose nothing there.
bool StillFit(std::span<const iceberg::Field> written, std::span<const iceberg::Field> now) {
  const auto is_kept = [&](const iceberg::Field& old) {
    const auto field = std::ranges::find(now, old.id, &iceberg::Field::id);
    return field != now.end() && (old.required || !field->required) &&
           ToString(old.type) == ToString(field->type) &&
           StillFit(Children(old.type), Children(field->type));
  };
  const auto is_served = [&](const iceberg::Field& field) {
    return (!field.required && !field.initial_default && !field.write_default) ||
           std::ranges::contains(written, field.id, &iceberg::Field::id);
  };
  return std::ranges::all_of(written, is_kept) && std::ranges::all_of(now, is_served);
}

// Leaves out the equality deletes with a sequence number past `last`.
std::set<scan::DeleteName> DeletesOf(const scan::FileTask& task, std::int64_t last) {
  std::set<scan::DeleteName> names;
  for (const scan::LiveFile& each : task.deletes) {
    if (each.file().content != iceberg::FileContent::kEqualityDeletes ||
        each.entry->sequence_number <= last) {
      names.insert(scan::NameOfDelete(each.file()));
    }
  }
  return names;
}

Result<std::set<std::string>> DeleteManifests(const iceberg::TableMetadata& table,
                                              scan::Planner& planner, scan::FileGuard& guard) {
  std::set<std::string> paths;
  const auto id = CurrentSnapshotId(table);
  if (!id) return paths;
  const auto manifests = TARN_TRY(planner.Manifests(guard, GetById(table.snapshots, *id)));
  for (const iceberg::ManifestFile& listed : manifests) {
    if (listed.content == iceberg::ManifestContent::kDeletes) paths.insert(listed.path);
  }
  return paths;
}

}  // namespace

Status CheckLayout(const Edit& edit, const iceberg::TableMetadata& current) {
  const auto& base = std::get<iceberg::TableMetadata>(edit.base->metadata);
  if (base.uuid != current.uuid) {
    return Fail(ErrorCode::kCommitConflict, "The table has been dropped and made again");
  }
  const iceberg::PartitionSpec* spec = FindById(current.specs, base.default_spec_id);
  const bool fits = edit.layout.empty()
                        ? spec != nullptr && Signature(*spec) == Signature(DefaultSpec(base)) &&
                              StillFit(CurrentSchema(base).fields, CurrentSchema(current).fields)
                        : base.current_schema_id == current.current_schema_id &&
                              base.last_column_id == current.last_column_id &&
                              base.default_spec_id == current.default_spec_id &&
                              base.last_partition_id == current.last_partition_id;
  if (fits) return {};
  return Fail(ErrorCode::kCommitConflict,
              "Another writer has changed the table's columns or partitioning");
}

Status CheckDeletes(const Edit& edit, const catalog::Call& call, const catalog::Entry& current,
                    scan::Planner& planner, scan::FileGuard& guard) {
  const auto& base = std::get<iceberg::TableMetadata>(edit.base->metadata);
  const auto& table = TableOf(current);
  const auto snapshot = CurrentSnapshotId(table);
  std::int64_t last = INT64_MAX;
  if (edit.compaction) {
    // Files that a rollback brought back may need the deletes that seemed obsolete.
    if (!SnapshotsSince(table, snapshot, CurrentSnapshotId(base))) {
      return Fail(ErrorCode::kCommitConflict, "The table has been rolled back or replaced");
    }
    last = GetById(base.snapshots, *CurrentSnapshotId(base)).sequence_number;
  }
  if (edit.removed.empty() || !snapshot || snapshot == CurrentSnapshotId(base)) return {};
  const auto now = TARN_TRY(DeleteManifests(table, planner, guard));
  // The base's list may have expired, and then only a plan can tell.
  const auto before = DeleteManifests(base, planner, guard);
  if (now.empty() && before && before->empty()) return {};

  std::map<std::string_view, const scan::FileTask*> removed;
  for (const scan::FileTask& task : edit.removed) removed.emplace(task.data.file().path, &task);
  const auto tasks = TARN_TRY(planner.Plan(call, current, {.snapshot = *snapshot}));
  for (const scan::FileTask& task : tasks) {
    const auto old = removed.find(task.data.file().path);
    if (old == removed.end() || DeletesOf(*old->second, last) == DeletesOf(task, last)) continue;
    return Fail(ErrorCode::kCommitConflict, "Another writer has deleted rows of {}", old->first);
  }
  return {};
}

}  // namespace tarn::snapshots
