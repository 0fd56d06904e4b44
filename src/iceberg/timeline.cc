#include "iceberg/timeline.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>

namespace tarn::iceberg {

Result<std::vector<const Snapshot*>> SnapshotsBefore(const TableMetadata& table,
                                                     std::optional<SnapshotId> before,
                                                     std::size_t count) {
  auto next = table.snapshots.rbegin();
  if (before) {
    next = std::ranges::find(next, table.snapshots.rend(), *before, &Snapshot::id);
    if (next == table.snapshots.rend()) {
      return Fail(ErrorCode::kNotFound, "The table has no snapshot {}", *before);
    }
    ++next;
  }
  std::vector<const Snapshot*> page;
  for (; next != table.snapshots.rend() && page.size() < count; ++next) page.push_back(next->get());
  return page;
}

std::vector<const Snapshot*> SampleOfMain(const TableMetadata& table, std::size_t count) {
  std::unordered_map<SnapshotId, const Snapshot*> unvisited(table.snapshots.size());
  for (const auto& snapshot : table.snapshots) unvisited.emplace(snapshot->id, snapshot.get());
  std::vector<const Snapshot*> line;
  for (auto id = CurrentSnapshotId(table); id && unvisited.contains(*id);) {
    line.push_back(unvisited.extract(*id).mapped());
    id = line.back()->parent_id;
  }
  std::ranges::reverse(line);
  if (line.size() <= count) return line;
  std::vector<const Snapshot*> sample(count);
  for (std::size_t i = 0; i < count; ++i) sample[i] = line[i * (line.size() - 1) / (count - 1)];
  return sample;
}

std::map<SchemaId, Timestamp> FirstUsesOfSchemas(const TableMetadata& table) {
  std::map<SchemaId, Timestamp> uses;
  for (const auto& snapshot : table.snapshots) {
    if (!snapshot->schema_id) continue;
    Timestamp& first = uses.try_emplace(*snapshot->schema_id, snapshot->timestamp).first->second;
    first = std::min(first, snapshot->timestamp);
  }
  return uses;
}

}  // namespace tarn::iceberg
