#include "query/rows/parts.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <boost/json/serialize.hpp>

#include "base/text.h"
#include "iceberg/json/metadata.h"
#include "query/rows/deletes.h"
#include "query/rows/partition_names.h"

namespace tarn::query {
namespace {

using JsonValue = boost::json::value;
using SnapshotsById = std::map<iceberg::SnapshotId, const iceberg::Snapshot*>;

void AppendRow(std::string& lines, const boost::json::array& cells) {
  boost::json::object row;
  for (const JsonValue& cell : cells) row.emplace(fmt::format("c{}", row.size()), cell);
  lines.append(boost::json::serialize(row)).push_back('\n');
}

template <class T>
JsonValue OrNull(const std::optional<T>& value) {
  if (!value) return {};
  if constexpr (std::is_enum_v<T>) {
    return std::to_underlying(*value);
  } else {
    return JsonValue(*value);
  }
}

SnapshotsById IndexSnapshots(const iceberg::TableMetadata& table) {
  SnapshotsById snapshots;
  for (const auto& snapshot : table.snapshots) snapshots.emplace(snapshot->id, snapshot.get());
  return snapshots;
}

std::string SnapshotRows(const iceberg::TableMetadata& table) {
  std::string lines;
  for (const auto& snapshot : table.snapshots) {
    JsonValue operation;
    boost::json::array summary;
    for (const auto& [key, value] : iceberg::SummaryOf(*snapshot)) {
      if (key == "operation") {
        operation = value;
      } else {
        summary.emplace_back(boost::json::object{{"f0", key}, {"f1", value}});
      }
    }
    AppendRow(lines,
              {FormatTimestamp(snapshot->timestamp), std::to_underlying(snapshot->id),
               OrNull(snapshot->parent_id), operation, OrNull(snapshot->manifest_list), summary});
  }
  return lines;
}

std::string HistoryRows(const iceberg::TableMetadata& table) {
  const SnapshotsById snapshots = IndexSnapshots(table);
  const auto parent_of = [&](iceberg::SnapshotId id) {
    const auto found = snapshots.find(id);
    return found == snapshots.end() ? std::nullopt : found->second->parent_id;
  };
  std::set<iceberg::SnapshotId> ancestors;
  for (auto id = iceberg::CurrentSnapshotId(table); id && ancestors.insert(*id).second;) {
    id = parent_of(*id);
  }
  std::string lines;
  for (const auto& [timestamp, id] : table.snapshot_log) {
    AppendRow(lines, {FormatTimestamp(timestamp), std::to_underlying(id), OrNull(parent_of(id)),
                      ancestors.contains(id)});
  }
  return lines;
}

Result<std::string> FileListRows(const Source& source, std::span<const scan::FileTask> tasks) {
  std::string lines;
  std::set<const iceberg::ManifestEntry*> listed;
  const auto list = [&](const scan::LiveFile& live) -> Status {
    if (!listed.insert(live.entry.get()).second) return {};
    const iceberg::DataFile& file = live.file();
    const PartitionName name = TARN_TRY(NamePartition(source, live));
    AppendRow(lines, {std::to_underlying(file.content), Printable(file.path),
                      Printable(file.format), std::to_underlying(live.spec_id), OrNull(name.path),
                      file.record_count, file.file_size_in_bytes});
    return {};
  };
  for (const scan::FileTask& task : tasks) {
    TARN_TRY(list(task.data));
    for (const scan::LiveFile& deletes : task.deletes) TARN_TRY(list(deletes));
  }
  return lines;
}

struct PartitionTotals {
  std::int64_t files = 0;
  std::int64_t records = 0;
  std::optional<std::int64_t> rows = 0;
  std::int64_t bytes = 0;
  std::optional<Timestamp> modified;

  void Add(const scan::FileTask& task, const SnapshotsById& snapshots) {
    const auto note_change = [&](const scan::LiveFile& file) {
      const auto by = snapshots.find(iceberg::SnapshotId{file.entry->snapshot_id.value_or(-1)});
      if (by != snapshots.end()) modified = std::max(modified, {by->second->timestamp});
    };
    ++files;
    records += task.data.file().record_count;
    bytes += task.data.file().file_size_in_bytes;
    if (rows) *rows += task.data.file().record_count;
    note_change(task.data);
    for (const scan::LiveFile& deletes : task.deletes) {
      note_change(deletes);
      if (!scan::IsDeletionVector(deletes.file())) rows.reset();
      if (rows) *rows -= deletes.file().record_count;
    }
  }
};

Result<std::string> PartitionRows(const Source& source, std::span<const scan::FileTask> tasks) {
  const SnapshotsById snapshots = IndexSnapshots(source.table());
  std::map<std::pair<iceberg::SpecId, PartitionName>, PartitionTotals> partitions;
  for (const scan::FileTask& task : tasks) {
    PartitionName name = TARN_TRY(NamePartition(source, task.data));
    partitions[{task.data.spec_id, std::move(name)}].Add(task, snapshots);
  }
  std::string lines;
  for (const auto& [key, totals] : partitions) {
    AppendRow(lines, {OrNull(key.second.id), OrNull(key.second.path), std::to_underlying(key.first),
                      totals.files, totals.records, OrNull(totals.rows), totals.bytes,
                      OrNull(totals.modified.transform(FormatTimestamp))});
  }
  return lines;
}

}  // namespace

std::vector<bigquery::Column> PartColumns(Part part) {
  using enum bigquery::Type;
  switch (part) {
    case Part::kRows:
      return {};
    case Part::kSnapshots:
      return {{"committed_at", kTimestamp},
              {"snapshot_id", kInteger},
              {"parent_id", kInteger},
              {"operation", kString},
              {"manifest_list", kString},
              {.name = "summary",
               .type = kRecord,
               .mode = bigquery::Mode::kRepeated,
               .fields = {{"key", kString}, {"value", kString}}}};
    case Part::kHistory:
      return {{"made_current_at", kTimestamp},
              {"snapshot_id", kInteger},
              {"parent_id", kInteger},
              {"is_current_ancestor", kBoolean}};
    case Part::kFiles:
      return {{"content", kInteger},           {"file_path", kString}, {"file_format", kString},
              {"spec_id", kInteger},           {"partition", kString}, {"record_count", kInteger},
              {"file_size_in_bytes", kInteger}};
    case Part::kPartitions:
      return {{"partition_id", kString},  {"partition", kString},
              {"spec_id", kInteger},      {"file_count", kInteger},
              {"record_count", kInteger}, {"total_rows", kInteger},
              {"total_bytes", kInteger},  {"last_modified_time", kTimestamp}};
  }
  std::unreachable();
}

Result<std::string> PartRows(const Source& source, std::span<const scan::FileTask> tasks) {
  if (source.part == Part::kSnapshots) return SnapshotRows(source.table());
  if (source.part == Part::kHistory) return HistoryRows(source.table());
  return source.part == Part::kFiles ? FileListRows(source, tasks) : PartitionRows(source, tasks);
}

}  // namespace tarn::query
