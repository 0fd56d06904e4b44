#include "iceberg/table_metadata.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "iceberg/by_id.h"
#include "iceberg/integer_property.h"

namespace tarn::iceberg {
namespace {

constexpr int kDefaultMetadataLogCapacity = 100;

}  // namespace

const Schema& CurrentSchema(const TableMetadata& table) {
  return GetById(table.schemas, table.current_schema_id);
}

const PartitionSpec& DefaultSpec(const TableMetadata& table) {
  return GetById(table.specs, table.default_spec_id);
}

const SortOrder& DefaultSortOrder(const TableMetadata& table) {
  return GetById(table.sort_orders, table.default_sort_order_id);
}

std::optional<SnapshotId> CurrentSnapshotId(const TableMetadata& table) {
  const auto main = table.refs.find(kMainBranch);
  if (main == table.refs.end()) return std::nullopt;
  return main->second.snapshot_id;
}

Result<std::size_t> MetadataLogCapacity(const Properties& properties) {
  const int capacity = TARN_TRY(IntegerProperty(properties, "write.metadata.previous-versions-max",
                                                kDefaultMetadataLogCapacity));
  return std::max(capacity, 1);
}

std::vector<std::string> LogPreviousFile(TableMetadata& next, std::string previous_file,
                                         Timestamp previous_updated) {
  std::vector<MetadataLogEntry>& log = next.metadata_log;
  // Java will not load a table whose times run backwards.
  if (!log.empty()) previous_updated = std::max(previous_updated, log.back().timestamp);
  next.last_updated = std::max(next.last_updated, previous_updated);
  log.push_back({.timestamp = previous_updated, .file = Share(std::move(previous_file))});

  const std::size_t capacity =
      MetadataLogCapacity(next.properties).value_or(kDefaultMetadataLogCapacity);
  std::vector<std::string> dropped(log.size() - std::min(log.size(), capacity));
  for (std::size_t i = 0; i < dropped.size(); ++i) dropped[i] = *log[i].file;
  log.erase(log.begin(), log.begin() + std::ssize(dropped));
  return dropped;
}

TableMetadata WithOnlyReferencedSnapshots(TableMetadata table) {
  std::set<SnapshotId> kept;
  for (const SnapshotRef& ref : table.refs | std::views::values) kept.insert(ref.snapshot_id);
  std::erase_if(table.snapshots,
                [&](const auto& snapshot) { return !kept.contains(snapshot->id); });
  for (auto* files : {&table.statistics, &table.partition_statistics}) {
    std::erase_if(*files, [&](const auto& file) { return !kept.contains(file.snapshot_id); });
  }
  return table;
}

}  // namespace tarn::iceberg
