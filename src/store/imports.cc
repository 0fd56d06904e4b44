#include "store/imports.h"

#include "store/json_columns.h"

namespace tarn::store {
namespace {

ImportRecord ReadImport(const Row& row) {
  return {.entry = row.As<EntryId>(0),
          .catalog = row.As<CatalogId>(1),
          .kind = row.As<EntryKind>(2),
          .space = ReadListColumn(row.Text(3)),
          .name = row.Text(4),
          .metadata_location = row.Text(5),
          .imported = row.Time(6)};
}

std::string SelectImports(std::string_view condition) {
  return fmt::format(
      "SELECT entry_id, catalog_id, kind, levels, name, metadata_location, imported_ms "
      "FROM imports WHERE {}",
      condition);
}

}  // namespace

Status PutImport(Transaction& tx, const ImportRecord& record) {
  TARN_TRY(tx.Execute(
      "INSERT INTO imports (entry_id, catalog_id, kind, levels, name, metadata_location, "
      "imported_ms) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT (entry_id) DO UPDATE "
      "SET levels = ?4, name = ?5, metadata_location = ?6, imported_ms = ?7",
      record.entry, record.catalog, record.kind, ListColumn(record.space), record.name,
      record.metadata_location, record.imported));
  return tx.Execute(
      "INSERT INTO held_locations (location, entry_id) "
      "SELECT location, entry_id FROM locations WHERE entry_id = ?1 ON CONFLICT DO NOTHING",
      record.entry);
}

Result<std::optional<ImportRecord>> FindImport(Transaction& tx, EntryId entry) {
  return tx.One(ReadImport, SelectImports("entry_id = ?1"), entry);
}

Result<std::vector<ImportRecord>> ListImports(Transaction& tx, CatalogId catalog) {
  return tx.All(ReadImport, SelectImports("catalog_id = ?1 ORDER BY id"), catalog);
}

Status DeleteImport(Transaction& tx, EntryId entry) {
  return tx.Execute("DELETE FROM imports WHERE entry_id = ?1", entry);
}

Result<bool> IsHeld(Transaction& tx, std::string_view location) {
  return tx.Any("SELECT 1 FROM held_locations WHERE location = ?1 LIMIT 1", location);
}

}  // namespace tarn::store
