#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>

#include <fmt/compile.h>

#include "iceberg/json/attachments.h"
#include "iceberg/json/metadata.h"
#include "iceberg/json/partition_spec.h"
#include "iceberg/json/schema.h"
#include "iceberg/json/snapshot_ref.h"
#include "iceberg/json/sort_order.h"
#include "iceberg/json/writer.h"

namespace tarn::iceberg {

// Room for a snapshot-log entry whose numbers are as long as they can be, and a comma.
constexpr std::size_t kMaxLogEntryBytes = 80;

// These three are outside the unnamed namespace for JsonWriter to find.
static void Write(JsonWriter& out, const Snapshot& snapshot) { out.Raw(snapshot.serialized); }

static void Write(JsonWriter& out, const SnapshotLogEntry& entry) {
  std::array<char, kMaxLogEntryBytes> text{};
  const char* end =
      fmt::format_to(text.data(), FMT_COMPILE(R"({{"timestamp-ms":{},"snapshot-id":{}}})"),
                     ToMillis(entry.timestamp), std::to_underlying(entry.snapshot_id));
  out.Raw({text.data(), end});
}

static void Write(JsonWriter& out, const MetadataLogEntry& entry) {
  out.BeginObject();
  out.Member("timestamp-ms", entry.timestamp);
  out.Member("metadata-file", *entry.file);
  out.EndObject();
}

namespace {

constexpr int kNullCurrentSnapshotSince = 3;

void WriteScalars(JsonWriter& out, const TableMetadata& table) {
  out.Member("format-version", table.format_version);
  if (!table.uuid.empty()) out.Member("table-uuid", table.uuid);
  out.Member("location", table.location);
  if (table.format_version > 1) out.Member("last-sequence-number", table.last_sequence_number);
  if (table.format_version >= kRowLineageSince) out.Member("next-row-id", table.next_row_id);
  out.Member("last-updated-ms", table.last_updated);

  const std::optional<SnapshotId> current = CurrentSnapshotId(table);
  out.Key("current-snapshot-id");
  if (current || table.format_version < kNullCurrentSnapshotSince) {
    Write(out, current.value_or(kNoSnapshot));
  } else {
    out.Raw("null");
  }
}

void WriteLayout(JsonWriter& out, const TableMetadata& table) {
  if (table.format_version == 1) {
    out.Member("schema", CurrentSchema(table));
    out.Member("partition-spec", DefaultSpec(table).fields);
  }
  out.Member("last-column-id", table.last_column_id);
  out.Member("current-schema-id", table.current_schema_id);
  out.Member("schemas", table.schemas);
  out.Member("last-partition-id", table.last_partition_id);
  out.Member("default-spec-id", table.default_spec_id);
  out.Member("partition-specs", table.specs);
  out.Member("default-sort-order-id", table.default_sort_order_id);
  out.Member("sort-orders", table.sort_orders);
}

// Goes last, with room made for all that remains, so that its bytes are copied just once.
void WriteHistory(JsonWriter& out, const TableMetadata& table) {
  constexpr std::size_t kKeysAndBrackets = 100;
  std::size_t bytes = kKeysAndBrackets + table.unknown.text.size();
  for (const MetadataLogEntry& entry : table.metadata_log) {
    bytes += entry.file->size() + kMaxLogEntryBytes;
  }
  for (const auto& snapshot : table.snapshots) bytes += snapshot->serialized.size() + 1;
  out.ReserveMore(bytes + (table.snapshot_log.size() * kMaxLogEntryBytes));
  out.Member("metadata-log", table.metadata_log);
  out.Member("snapshots", table.snapshots);
  out.Member("snapshot-log", table.snapshot_log);
}

}  // namespace

std::string SerializeTableMetadata(const TableMetadata& table) {
  JsonWriter out;
  out.ReserveMore(2 * kKiB);
  out.BeginObject();
  WriteScalars(out, table);
  WriteLayout(out, table);
  out.Member("properties", table.properties);
  out.Member("refs", table.refs);
  out.Member("statistics", table.statistics);
  out.Member("partition-statistics", table.partition_statistics);
  if (!table.encryption_keys.empty()) out.Member("encryption-keys", table.encryption_keys);
  WriteHistory(out, table);
  out.EndObject(table.unknown);
  return std::move(out).Finish();
}

}  // namespace tarn::iceberg
