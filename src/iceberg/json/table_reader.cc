#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "iceberg/json/attachments.h"
#include "iceberg/json/metadata.h"
#include "iceberg/json/outline.h"
#include "iceberg/json/partition_spec.h"
#include "iceberg/json/portable.h"
#include "iceberg/json/reading.h"
#include "iceberg/json/schema.h"
#include "iceberg/json/snapshot_ref.h"
#include "iceberg/json/snapshots.h"
#include "iceberg/json/sort_order.h"
#include "iceberg/table_validation.h"

namespace tarn::iceberg {
namespace {

template <class T>
Result<std::vector<T>> ParseEach(const std::vector<std::string_view>& texts, Reader<T> read) {
  std::vector<T> items;
  for (const std::string_view text : texts) {
    const boost::json::value json = TARN_TRY(ParsePortable(text));
    T item = TARN_TRY(FromJson<JsonObject>(json, "Each item").and_then(read));
    items.push_back(std::move(item));
  }
  return items;
}

Result<MetadataLogEntry> ReadMetadataLogEntry(JsonObject json) {
  MetadataLogEntry entry;
  entry.timestamp = TARN_TRY(ReadTimestamp(json, "timestamp-ms"));
  entry.file = Share(TARN_TRY(json.Required<std::string>("metadata-file")));
  return entry;
}

class TableReader {
 public:
  // `json` is the outline's rest.
  TableReader(Outline& outline, JsonObject json) : arrays_(outline.arrays), json_(json) {}

  Result<TableMetadata> Read() && {
    TARN_TRY(
        RefuseNulls(json_, {"schemas", "partition-specs", "sort-orders", "properties", "refs",
                            "snapshots", "statistics", "partition-statistics", "encryption-keys"}));
    TARN_TRY(ReadScalars());
    TARN_TRY(ReadSchemas());
    TARN_TRY(ReadSpecs());
    TARN_TRY(ReadSortOrders());
    TARN_TRY(ReadLists());
    TARN_TRY(ReadCurrentSnapshot());
    table_.unknown = TARN_TRY(ReadUnknown(json_, {"format-version",
                                                  "table-uuid",
                                                  "location",
                                                  "last-sequence-number",
                                                  "last-updated-ms",
                                                  "last-column-id",
                                                  "schema",
                                                  "current-schema-id",
                                                  "partition-spec",
                                                  "partition-specs",
                                                  "default-spec-id",
                                                  "last-partition-id",
                                                  "sort-orders",
                                                  "default-sort-order-id",
                                                  "properties",
                                                  "current-snapshot-id",
                                                  "next-row-id",
                                                  "refs",
                                                  "snapshot-log",
                                                  "metadata-log",
                                                  "partition-statistics",
                                                  "encryption-keys"}));
    return std::move(table_);
  }

 private:
  Status ReadScalars() {
    table_.format_version = TARN_TRY(json_.Required<std::int32_t>("format-version"));
    TARN_TRY(CheckSupported(table_.format_version));
    table_.uuid = TARN_TRY(json_.Or<std::string>("table-uuid"));
    table_.location =
        TARN_TRY(json_.Required<std::string>("location").transform(StripTrailingSlashes));
    table_.last_updated = TARN_TRY(ReadTimestamp(json_, "last-updated-ms"));
    table_.last_column_id = TARN_TRY(ReadId<FieldId>(json_, "last-column-id"));
    table_.properties = TARN_TRY(json_.Or<Properties>("properties"));
    if (table_.format_version > 1) {
      table_.last_sequence_number = TARN_TRY(json_.Required<std::int64_t>("last-sequence-number"));
    }
    if (table_.format_version >= kRowLineageSince) {
      table_.next_row_id = TARN_TRY(json_.Required<std::int64_t>("next-row-id"));
    }
    return {};
  }

  Status CheckMayLack(std::string_view key) const {
    if (table_.format_version == 1) return {};
    return Invalid("{} must exist in format v{}", key, table_.format_version);
  }

  Status ReadSchemas() {
    if (arrays_.contains("schemas")) {
      table_.schemas = ShareEach(TARN_TRY(ParseEach(arrays_["schemas"], ReadSchema)));
      table_.current_schema_id = TARN_TRY(ReadId<SchemaId>(json_, "current-schema-id"));
      return ValidateCurrentSchemaId(table_);
    }
    TARN_TRY(CheckMayLack("schemas"));
    Schema schema = TARN_TRY(ReadObject(json_, "schema", ReadSchema));
    table_.current_schema_id = schema.id;
    table_.schemas = {std::make_shared<const Schema>(std::move(schema))};
    return {};
  }

  Status ReadSpecs() {
    if (json_.Find("partition-specs") != nullptr) {
      table_.specs = ShareEach(TARN_TRY(ReadObjects(json_, "partition-specs", ReadStoredSpec)));
      table_.default_spec_id = TARN_TRY(ReadId<SpecId>(json_, "default-spec-id"));
    } else {
      TARN_TRY(CheckMayLack("partition-specs"));
      PartitionSpec spec = TARN_TRY(ReadSpecFields(json_, "partition-spec"));
      table_.specs = {std::make_shared<const PartitionSpec>(std::move(spec))};
    }
    if (json_.Find("last-partition-id") != nullptr) {
      table_.last_partition_id = TARN_TRY(ReadId<FieldId>(json_, "last-partition-id"));
      return {};
    }
    for (const auto& spec : table_.specs) {
      table_.last_partition_id = std::max(table_.last_partition_id, HighestFieldId(*spec));
    }
    return CheckMayLack("last-partition-id");
  }

  Status ReadSortOrders() {
    if (json_.Find("sort-orders") == nullptr) {
      table_.sort_orders = {std::make_shared<const SortOrder>()};
      return CheckMayLack("sort-orders");
    }
    table_.sort_orders = ShareEach(TARN_TRY(ReadObjects(json_, "sort-orders", ReadSortOrder)));
    table_.default_sort_order_id = TARN_TRY(ReadId<SortOrderId>(json_, "default-sort-order-id"));
    return {};
  }

  Status ReadLists() {
    table_.snapshots = TARN_TRY(ParseSnapshots(arrays_["snapshots"]));
    table_.snapshot_log = TARN_TRY(ParseSnapshotLog(arrays_["snapshot-log"]));
    table_.metadata_log = TARN_TRY(ReadObjectsIfAny(json_, "metadata-log", ReadMetadataLogEntry));
    table_.statistics = TARN_TRY(ParseEach(arrays_["statistics"], ReadStatistics));
    table_.partition_statistics =
        TARN_TRY(ReadObjectsIfAny(json_, "partition-statistics", ReadPartitionStatistics));
    table_.encryption_keys =
        TARN_TRY(ReadObjectsIfAny(json_, "encryption-keys", ReadEncryptionKey));
    if (json_.Find("refs") != nullptr) table_.refs = TARN_TRY(ReadObject(json_, "refs", ReadRefs));
    return {};
  }

  // The current snapshot is the head of the main branch, whether or not `refs` says so.
  Status ReadCurrentSnapshot() {
    const auto stated = TARN_TRY(ReadOptionalId<SnapshotId>(json_, "current-snapshot-id"));
    const SnapshotId current = stated.value_or(kNoSnapshot);
    if (current == kNoSnapshot) {
      if (!table_.refs.contains(kMainBranch)) return {};
      return Invalid("Current snapshot is not set, but main branch exists");
    }
    const SnapshotId head = table_.refs.emplace(kMainBranch, SnapshotRef{.snapshot_id = current})
                                .first->second.snapshot_id;
    if (head == current) return {};
    return Invalid("Current snapshot ID does not match main branch ({} != {})", current, head);
  }

  decltype(Outline::arrays)& arrays_;
  JsonObject json_;
  TableMetadata table_;
};

}  // namespace

Result<TableMetadata> ParseTableMetadata(std::string_view json) {
  Outline outline =
      TARN_TRY(ParseOutline(json, {"schemas", "snapshots", "snapshot-log", "statistics"}));
  const boost::json::value rest = TARN_TRY(ParsePortable(outline.rest));
  TableMetadata table = TARN_TRY(TableReader(outline, JsonObject(rest.get_object())).Read());
  TARN_TRY(Validate(table));
  return table;
}

}  // namespace tarn::iceberg
