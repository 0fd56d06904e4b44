#include "store/dropped.h"

#include <utility>

#include "base/text.h"
#include "store/json_columns.h"
#include "store/policies.h"

namespace tarn::store {
namespace {

DroppedRecord ReadDropped(const Row& row) {
  DroppedRecord record{.entry = {.id = row.As<EntryId>(0),
                                 .kind = row.As<EntryKind>(1),
                                 .name = row.Text(2),
                                 .metadata_location = row.Text(3),
                                 .version = row.Integer(4),
                                 .created = row.Time(5)},
                       .catalog = row.As<CatalogId>(6),
                       .space = ReadListColumn(row.Text(7)),
                       .principal = row.Text(9),
                       .purge = row.Integer(10) != 0,
                       .dropped = row.Time(11),
                       .expires = row.Time(12),
                       .number = row.Integer(13)};
  for (const std::string& id : ReadListColumn(row.Text(8))) {
    record.namespace_ids.push_back(NamespaceId{ParseInteger<std::int64_t>(id).value_or(0)});
  }
  return record;
}

std::string SelectDropped(std::string_view condition) {
  return fmt::format(
      "SELECT entry_id, kind, name, metadata_location, version, created_ms, catalog_id, levels, "
      "namespace_ids, principal, purge, dropped_ms, expires_ms, id FROM dropped WHERE {}",
      condition);
}

}  // namespace

Status DropEntry(Transaction& tx, const DroppedRecord& record) {
  const EntryId id = record.entry.id;
  std::vector<std::string> ids;
  ids.reserve(record.namespace_ids.size());
  for (const NamespaceId each : record.namespace_ids) {
    ids.push_back(std::to_string(std::to_underlying(each)));
  }
  TARN_TRY(tx.Execute(
      "INSERT INTO dropped (entry_id, catalog_id, kind, levels, namespace_ids, name, "
      "metadata_location, uuid, version, created_ms, principal, purge, dropped_ms, expires_ms) "
      "SELECT id, ?2, kind, ?3, ?4, name, metadata_location, uuid, version, created_ms, ?5, ?6, "
      "?7, ?8 FROM entries WHERE id = ?1",
      id, record.catalog, ListColumn(record.space), ListColumn(ids), record.principal, record.purge,
      record.dropped, record.expires));
  TARN_TRY(
      tx.Execute("INSERT INTO dropped_locations (location, entry_id) "
                 "SELECT location, entry_id FROM locations WHERE entry_id = ?1",
                 id));
  TARN_TRY(tx.Execute("UPDATE policies SET entry_id = NULL WHERE entry_id = ?1", id));
  return DeleteEntry(tx, id);
}

Status ReviveEntry(Transaction& tx, const EntryRecord& entry, Timestamp now) {
  TARN_TRY(tx.Execute(
      "INSERT INTO entries (id, namespace_id, kind, name, folded, metadata_location, uuid, "
      "version, "
      "created_ms, updated_ms) SELECT entry_id, ?2, kind, ?3, ?4, metadata_location, uuid, ?5, "
      "created_ms, ?6 FROM dropped WHERE entry_id = ?1",
      entry.id, entry.namespace_id, entry.name, FoldCase(entry.name), entry.version, now));
  TARN_TRY(
      tx.Execute("INSERT INTO locations (location, entry_id) "
                 "SELECT location, entry_id FROM dropped_locations WHERE entry_id = ?1",
                 entry.id));
  TARN_TRY(tx.Execute("UPDATE policies SET entry_id = ?1 WHERE key = ?2", entry.id,
                      PolicyOwner{.entry = entry.id}.Key()));
  return tx.Execute("DELETE FROM dropped WHERE entry_id = ?1", entry.id);
}

Status ForgetDropped(Transaction& tx, EntryId id) {
  const std::string key = PolicyOwner{.entry = id}.Key();
  TARN_TRY(tx.Execute("DELETE FROM policies WHERE key = ?1", key));
  TARN_TRY(tx.Execute("DELETE FROM upkeep_policies WHERE key = ?1", key));
  TARN_TRY(tx.Execute("DELETE FROM upkeep_runs WHERE entry_id = ?1", id));
  return tx.Execute("DELETE FROM dropped WHERE entry_id = ?1", id);
}

Result<std::optional<DroppedRecord>> FindDropped(Transaction& tx, EntryId id) {
  return tx.One(ReadDropped, SelectDropped("entry_id = ?1"), id);
}

Result<std::vector<std::string>> LocationsOfDropped(Transaction& tx, EntryId id) {
  return tx.All(FirstText, "SELECT location FROM dropped_locations WHERE entry_id = ?1", id);
}

Result<std::vector<DroppedRecord>> ListDropped(Transaction& tx, CatalogId catalog,
                                               std::int64_t before, std::int64_t limit) {
  return tx.All(ReadDropped, SelectDropped("catalog_id = ?1 AND id < ?2 ORDER BY id DESC LIMIT ?3"),
                catalog, before, limit);
}

Result<std::vector<DroppedRecord>> ExpiredDropped(Transaction& tx, Timestamp now,
                                                  std::int64_t limit) {
  return tx.All(ReadDropped, SelectDropped("expires_ms <= ?1 ORDER BY expires_ms LIMIT ?2"), now,
                limit);
}

Result<std::vector<DroppedRecord>> DroppedAt(Transaction& tx, std::string_view location) {
  return tx.All(
      ReadDropped,
      SelectDropped("entry_id IN (SELECT entry_id FROM dropped_locations WHERE location = ?1)"),
      location);
}

Result<std::vector<DroppedRecord>> DroppedWithUuid(Transaction& tx, std::string_view uuid) {
  return tx.All(ReadDropped, SelectDropped("uuid = ?1"), FoldCase(uuid));
}

}  // namespace tarn::store
