#include <array>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "iceberg/json/attachments.h"
#include "iceberg/json/commit_reading.h"
#include "iceberg/json/partition_spec.h"
#include "iceberg/json/requests.h"
#include "iceberg/json/snapshot_ref.h"
#include "iceberg/json/snapshots.h"
#include "iceberg/json/sort_order.h"

namespace tarn::iceberg {
namespace {

// Spells a snapshot as Java would store it.
void Tidy(boost::json::object& snapshot) {
  for (const std::string_view key :
       {"parent-snapshot-id", "sequence-number", "summary", "manifest-list", "schema-id",
        "first-row-id", "added-rows", "key-id"}) {
    if (snapshot.contains(key) && snapshot.at(key).is_null()) snapshot.stable_erase(key);
  }
  if (const auto* number = snapshot.if_contains("sequence-number");
      number != nullptr && *number == 0) {
    snapshot.stable_erase("sequence-number");
  }
  if (snapshot.contains("manifest-list")) snapshot.stable_erase("manifests");
  boost::json::value* summary = snapshot.if_contains("summary");
  if (summary == nullptr || !summary->is_object()) return;
  if (summary->get_object().empty()) {
    snapshot.stable_erase("summary");
  } else {
    summary->get_object().emplace("operation", "overwrite");  // Unless it has one.
  }
}

Result<std::shared_ptr<const Snapshot>> ReadAddedSnapshot(JsonObject json) {
  boost::json::object snapshot(json.raw(), boost::json::storage_ptr());
  Tidy(snapshot);
  const std::string text = TARN_TRY(ReadOpaque(snapshot));
  const auto parsed = TARN_TRY(ParseSnapshots(std::array<std::string_view, 1>{text}));
  return parsed.front();
}

Result<TableUpdate> ReadSetSnapshotRef(JsonObject json) {
  SetSnapshotRef update;
  update.name = TARN_TRY(json.Required<std::string>("ref-name"));
  TARN_TRY(CheckKey(update.name));  // A file has it as one.
  update.ref = TARN_TRY(ReadRef(json));
  return update;
}

Result<TableRequirement> ReadAssertRefSnapshotId(JsonObject json) {
  AssertRefSnapshotId requirement;
  requirement.name = TARN_TRY(json.Required<std::string>("ref"));
  requirement.snapshot_id = TARN_TRY(ReadOptionalId<SnapshotId>(json, "snapshot-id"));
  return requirement;
}

template <class Alternative>
Result<TableRequirement> ReadAssertId(JsonObject json, std::string_view key) {
  return Wrap<TableRequirement, Alternative>(ReadId<decltype(Alternative::id)>(json, key));
}

Result<TableRequirement> ReadRequirement(JsonObject json) {
  const std::string type = TARN_TRY(ReadTag(json, "type"));
  if (type == "assert-create") return AssertCreate{};
  if (type == "assert-table-uuid") {
    return Wrap<TableRequirement, AssertTableUuid>(json.Required<std::string>("uuid"));
  }
  if (type == "assert-ref-snapshot-id") return ReadAssertRefSnapshotId(json);
  if (type == "assert-last-assigned-field-id") {
    return ReadAssertId<AssertLastAssignedFieldId>(json, "last-assigned-field-id");
  }
  if (type == "assert-current-schema-id") {
    return ReadAssertId<AssertCurrentSchemaId>(json, "current-schema-id");
  }
  if (type == "assert-last-assigned-partition-id") {
    return ReadAssertId<AssertLastAssignedPartitionId>(json, "last-assigned-partition-id");
  }
  if (type == "assert-default-spec-id") {
    return ReadAssertId<AssertDefaultSpecId>(json, "default-spec-id");
  }
  if (type == "assert-default-sort-order-id") {
    return ReadAssertId<AssertDefaultSortOrderId>(json, "default-sort-order-id");
  }
  return Invalid("Cannot check requirement {} of a table", type);
}

// Nearly every update has one field: its key, and how to read the update from it.
struct UpdateReader {
  std::string_view key;
  Result<TableUpdate> (*read)(JsonObject, std::string_view);
};

template <class Update, auto kReadField>
Result<TableUpdate> From(JsonObject json, std::string_view key) {
  return Wrap<TableUpdate, Update>(kReadField(json, key));
}

template <class Update, auto kRead>
Result<TableUpdate> FromObject(JsonObject json, std::string_view key) {
  return Wrap<TableUpdate, Update>(ReadObject(json, key, kRead));
}

Result<std::string> ReadString(JsonObject json, std::string_view key) {
  return json.Required<std::string>(key);
}

const std::map<std::string_view, UpdateReader>& UpdateReaders() {
  static const std::map<std::string_view, UpdateReader> readers = {
      {"set-current-schema", {"schema-id", From<SetCurrentSchema, ReadId<SchemaId>>}},
      {"remove-schemas", {"schema-ids", From<RemoveSchemas, ReadIds<SchemaId>>}},
      {"add-spec", {"spec", FromObject<AddSpec, ReadSpec>}},
      {"set-default-spec", {"spec-id", From<SetDefaultSpec, ReadId<SpecId>>}},
      {"remove-partition-specs", {"spec-ids", From<RemovePartitionSpecs, ReadIds<SpecId>>}},
      {"add-sort-order", {"sort-order", FromObject<AddSortOrder, ReadSortOrder>}},
      {"set-default-sort-order", {"sort-order-id", From<SetDefaultSortOrder, ReadId<SortOrderId>>}},
      {"add-snapshot", {"snapshot", FromObject<AddSnapshot, ReadAddedSnapshot>}},
      {"remove-snapshots", {"snapshot-ids", From<RemoveSnapshots, ReadIds<SnapshotId>>}},
      {"remove-snapshot-ref", {"ref-name", From<RemoveSnapshotRef, ReadString>}},
      {"set-statistics", {"statistics", FromObject<SetStatistics, ReadStatistics>}},
      {"remove-statistics", {"snapshot-id", From<RemoveStatistics, ReadId<SnapshotId>>}},
      {"set-partition-statistics",
       {"partition-statistics", FromObject<SetPartitionStatistics, ReadPartitionStatistics>}},
      {"remove-partition-statistics",
       {"snapshot-id", From<RemovePartitionStatistics, ReadId<SnapshotId>>}},
      {"add-encryption-key", {"encryption-key", FromObject<AddEncryptionKey, ReadEncryptionKey>}},
      {"remove-encryption-key", {"key-id", From<RemoveEncryptionKey, ReadString>}},
  };
  return readers;
}

Result<TableUpdate> ReadUpdate(JsonObject json) {
  const std::string action = TARN_TRY(ReadTag(json, "action"));
  if (action == "set-snapshot-ref") return ReadSetSnapshotRef(json);
  const auto found = UpdateReaders().find(action);
  if (found == UpdateReaders().end()) return ReadCommonUpdate<TableUpdate>(json, action, "table");
  return found->second.read(json, found->second.key);
}

}  // namespace

Result<TableDefinition> ParseTableDefinition(JsonObject request) {
  TARN_TRY(CheckPortable(request.raw()));
  TableDefinition definition;
  definition.schema = TARN_TRY(ReadObject(request, "schema", ReadSchema));
  if (request.Find("partition-spec") != nullptr) {
    definition.spec = TARN_TRY(ReadObject(request, "partition-spec", ReadSpec));
  }
  if (request.Find("write-order") != nullptr) {
    definition.order = TARN_TRY(ReadObject(request, "write-order", ReadSortOrder));
  }
  definition.properties = TARN_TRY(request.Or<Properties>("properties"));
  return definition;
}

Result<TableCommit> ParseTableCommit(JsonObject request) {
  return ReadCommit<TableCommit>(request, ReadRequirement, ReadUpdate);
}

}  // namespace tarn::iceberg
