#include "store/catalogs.h"

#include "store/json_columns.h"

namespace tarn::store {
namespace {

CatalogRecord ReadCatalog(const Row& row) {
  return {.id = row.As<CatalogId>(0),
          .project = row.Text(1),
          .name = row.Text(2),
          .warehouse = row.Text(3),
          .allowed_locations = ReadListColumn(row.Text(4)),
          .case_insensitive = row.As<bool>(5),
          .kind = row.As<CatalogKind>(6),
          .description = row.Text(7),
          .storage = ReadPropertiesColumn(row.Text(9)),
          .created = row.Time(8)};
}

}  // namespace

Result<std::vector<CatalogRecord>> ListCatalogs(Transaction& tx) {
  return tx.All(ReadCatalog,
                "SELECT id, project, name, warehouse, allowed_locations, case_insensitive, kind, "
                "description, created_ms, storage FROM catalogs");
}

Result<bool> HasCatalog(Transaction& tx, std::string_view project, std::string_view name) {
  return tx.Any("SELECT 1 FROM catalogs WHERE project = ?1 AND name = ?2", project, name);
}

Result<bool> CatalogExists(Transaction& tx, CatalogId id) {
  return tx.Any("SELECT 1 FROM catalogs WHERE id = ?1", id);
}

Result<CatalogId> InsertCatalog(Transaction& tx, const CatalogRecord& catalog, Timestamp now) {
  return tx.Insert<CatalogId>(
      "INSERT INTO catalogs (project, name, warehouse, allowed_locations, case_insensitive, "
      "kind, description, created_ms, storage) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) "
      "RETURNING id",
      catalog.project, catalog.name, catalog.warehouse, ListColumn(catalog.allowed_locations),
      catalog.case_insensitive, catalog.kind, catalog.description, now,
      PropertiesColumn(catalog.storage));
}

Status UpdateCatalogLocations(Transaction& tx, const CatalogRecord& catalog) {
  return tx.Execute(
      "UPDATE catalogs SET warehouse = ?2, allowed_locations = ?3, storage = ?4 WHERE id = ?1",
      catalog.id, catalog.warehouse, ListColumn(catalog.allowed_locations),
      PropertiesColumn(catalog.storage));
}

Status DeleteCatalog(Transaction& tx, CatalogId id) {
  return tx.Execute("DELETE FROM catalogs WHERE id = ?1", id);
}

}  // namespace tarn::store
