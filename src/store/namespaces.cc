#include "store/namespaces.h"

#include "base/text.h"
#include "store/json_columns.h"
#include "store/spelling.h"

namespace tarn::store {
namespace {

NamespaceRecord ReadNamespace(const Row& row) {
  return {.id = row.As<NamespaceId>(0), .name = row.Text(1)};
}

NamespaceId ReadNamespaceId(const Row& row) { return row.As<NamespaceId>(0); }

}  // namespace

Result<std::optional<NamespaceRecord>> FindNamespace(Transaction& tx, CatalogId catalog,
                                                     NamespaceId parent, std::string_view name) {
  return FindSpelling(tx, ReadNamespace, name,
                      "SELECT id, name FROM namespaces "
                      "WHERE catalog_id = ?2 AND parent_id = ?3 AND folded = ?1",
                      catalog, parent);
}

Result<std::vector<NamespaceRecord>> ListNamespaces(Transaction& tx, CatalogId catalog,
                                                    NamespaceId parent, const Page& page) {
  return tx.All(ReadNamespace,
                "SELECT id, name FROM namespaces "
                "WHERE catalog_id = ?1 AND parent_id = ?2 AND name > ?3 ORDER BY name LIMIT ?4",
                catalog, parent, page.after, page.limit);
}

Result<std::vector<NamespaceId>> NamespaceAncestry(Transaction& tx, NamespaceId id) {
  std::vector<NamespaceId> ancestry;
  while (id != kRootNamespace) {
    ancestry.insert(ancestry.begin(), id);
    id = TARN_TRY(tx.One(ReadNamespaceId, "SELECT parent_id FROM namespaces WHERE id = ?1", id))
             .value_or(kRootNamespace);
  }
  return ancestry;
}

Result<std::vector<std::string>> NamespaceLevels(Transaction& tx, NamespaceId id) {
  std::vector<std::string> levels;
  for (const NamespaceId level : TARN_TRY(NamespaceAncestry(tx, id))) {
    levels.append_range(
        TARN_TRY(tx.All(FirstText, "SELECT name FROM namespaces WHERE id = ?1", level)));
  }
  return levels;
}

Result<bool> HasChildNamespaces(Transaction& tx, CatalogId catalog, NamespaceId parent) {
  return tx.Any("SELECT 1 FROM namespaces WHERE catalog_id = ?1 AND parent_id = ?2 LIMIT 1",
                catalog, parent);
}

Result<NamespaceId> InsertNamespace(Transaction& tx, CatalogId catalog, NamespaceId parent,
                                    std::string_view name, Timestamp now) {
  return tx.Insert<NamespaceId>(
      "INSERT INTO namespaces (catalog_id, parent_id, name, folded, properties, created_ms, "
      "updated_ms) VALUES (?1, ?2, ?3, ?4, '{}', ?5, ?5) RETURNING id",
      catalog, parent, name, FoldCase(name), now);
}

Status DeleteNamespace(Transaction& tx, NamespaceId id) {
  return tx.Execute("DELETE FROM namespaces WHERE id = ?1", id);
}

Result<NamespaceTimes> TimesOfNamespace(Transaction& tx, NamespaceId id) {
  const auto read = +[](const Row& row) {
    return NamespaceTimes{.created = row.Time(0), .updated = row.Time(1)};
  };
  return TARN_TRY(tx.One(read, "SELECT created_ms, updated_ms FROM namespaces WHERE id = ?1", id))
      .value_or(NamespaceTimes());
}

Result<Properties> NamespaceProperties(Transaction& tx, NamespaceId id) {
  const auto column =
      TARN_TRY(tx.One(FirstText, "SELECT properties FROM namespaces WHERE id = ?1", id));
  return column ? ReadPropertiesColumn(*column) : Properties();
}

Status SetNamespaceProperties(Transaction& tx, NamespaceId id, const Properties& properties,
                              Timestamp now) {
  return tx.Execute(
      "UPDATE namespaces SET properties = ?2, "
      "updated_ms = CASE WHEN ?3 > updated_ms THEN ?3 ELSE updated_ms + 1 END WHERE id = ?1",
      id, PropertiesColumn(properties), now);
}

}  // namespace tarn::store
