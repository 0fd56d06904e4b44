#include "store/purges.h"

#include "store/json_columns.h"

namespace tarn::store {
namespace {

PurgeRecord ReadPurge(const Row& row) {
  return {.id = row.As<PurgeId>(0),
          .catalog = row.As<CatalogId>(1),
          .table = row.Text(2),
          .metadata_location = row.Text(3),
          .locations = ReadListColumn(row.Text(4))};
}

}  // namespace

Status InsertPurge(Transaction& tx, const PurgeRecord& purge, Timestamp now) {
  return tx.Execute(
      "INSERT INTO purges (catalog_id, name, metadata_location, locations, dropped_ms) "
      "VALUES (?1, ?2, ?3, ?4, ?5)",
      purge.catalog, purge.table, purge.metadata_location, ListColumn(purge.locations), now);
}

Result<std::vector<PurgeRecord>> ListPurges(Transaction& tx) {
  return tx.All(
      ReadPurge,
      "SELECT id, catalog_id, name, metadata_location, locations FROM purges ORDER BY id");
}

Result<bool> HasPurges(Transaction& tx, CatalogId catalog) {
  return tx.Any("SELECT 1 FROM purges WHERE catalog_id = ?1 LIMIT 1", catalog);
}

Result<bool> HasPurge(Transaction& tx, PurgeId id) {
  return tx.Any("SELECT 1 FROM purges WHERE id = ?1", id);
}

Status DeletePurge(Transaction& tx, PurgeId id) {
  return tx.Execute("DELETE FROM purges WHERE id = ?1", id);
}

}  // namespace tarn::store
