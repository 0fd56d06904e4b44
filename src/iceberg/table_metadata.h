#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/properties.h"
#include "base/result.h"
#include "iceberg/ids.h"
#include "iceberg/partition_spec.h"
#include "iceberg/schema.h"
#include "iceberg/snapshot.h"
#include "iceberg/sort_order.h"
#include "iceberg/unknown_fields.h"

namespace tarn::iceberg {

constexpr int kDefaultFormatVersion = 2;
constexpr int kMaxFormatVersion = 3;
constexpr int kRowLineageSince = 3;

struct SnapshotLogEntry {
  Timestamp timestamp;
  SnapshotId snapshot_id{};
};

struct MetadataLogEntry {
  Timestamp timestamp;
  SharedBytes file;  // Every commit copies the log.
};

// Table statistics or partition statistics. Made only by the codec.
struct StatisticsFile {
  SnapshotId snapshot_id{};
  std::string path;
  SharedBytes serialized;
};

// Made only by the codec.
struct EncryptionKey {
  std::string id;
  SharedBytes serialized;
};

using SnapshotRefs = std::map<std::string, SnapshotRef, std::less<>>;

// One state of a table. Copies share the large parts, which never change.
struct TableMetadata {
  int format_version = kDefaultFormatVersion;
  std::string uuid;      // May be empty in format version 1.
  std::string location;  // Without a trailing slash.
  Timestamp last_updated;
  Properties properties;

  std::vector<std::shared_ptr<const Schema>> schemas;
  SchemaId current_schema_id{};
  FieldId last_column_id{};

  std::vector<std::shared_ptr<const PartitionSpec>> specs;
  SpecId default_spec_id{};
  FieldId last_partition_id{};

  std::vector<std::shared_ptr<const SortOrder>> sort_orders;
  SortOrderId default_sort_order_id{};

  std::vector<std::shared_ptr<const Snapshot>> snapshots;
  SnapshotRefs refs;
  std::int64_t last_sequence_number = 0;
  std::int64_t next_row_id = 0;

  std::vector<SnapshotLogEntry> snapshot_log;
  std::vector<MetadataLogEntry> metadata_log;
  std::vector<StatisticsFile> statistics;
  std::vector<StatisticsFile> partition_statistics;
  std::vector<EncryptionKey> encryption_keys;
  UnknownFields unknown;
};

// Valid metadata has each of these three.
const Schema& CurrentSchema(const TableMetadata& table);
const PartitionSpec& DefaultSpec(const TableMetadata& table);
const SortOrder& DefaultSortOrder(const TableMetadata& table);

// The head of the main branch.
std::optional<SnapshotId> CurrentSnapshotId(const TableMetadata& table);

// The spec and the order name columns by their ids in `schema`.
struct TableDefinition {
  Schema schema;
  PartitionSpec spec;
  SortOrder order;
  Properties properties;
};

// Gives everything fresh ids. The property `format-version` chooses the format; it and the other
// reserved properties are not stored.
Result<TableMetadata> NewTable(const TableDefinition& definition, std::string location,
                               std::string uuid, Timestamp now);

// How many files the metadata log holds, by `write.metadata.previous-versions-max`.
Result<std::size_t> MetadataLogCapacity(const Properties& properties);

// Records the file that `next` replaces, and returns those that the log no longer has room for.
std::vector<std::string> LogPreviousFile(TableMetadata& next, std::string previous_file,
                                         Timestamp previous_updated);

// Drops the snapshots that no branch or tag names, with their statistics. The logs stay, so the
// result is for serving, never for storing.
TableMetadata WithOnlyReferencedSnapshots(TableMetadata table);

}  // namespace tarn::iceberg
