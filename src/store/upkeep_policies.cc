#include "store/upkeep_policies.h"

#include "store/json_columns.h"

namespace tarn::store {
namespace {

UpkeepPolicyRecord ReadUpkeepPolicy(const Row& row) {
  return {.enabled = row.Integer(0) != 0, .settings = ReadPropertiesColumn(row.Text(1))};
}

TableStanding ReadStanding(const Row& row) {
  return {.entry = {.id = row.As<EntryId>(0),
                    .namespace_id = row.As<NamespaceId>(1),
                    .name = row.Text(2),
                    .metadata_location = row.Text(3),
                    .version = row.Integer(4)},
          .catalog = row.As<CatalogId>(5),
          .managed = !row.IsNull(6)};
}

}  // namespace

Status PutUpkeepPolicy(Transaction& tx, const PolicyOwner& owner,
                       const UpkeepPolicyRecord& policy) {
  // A table's policy follows it to another namespace, and must outlive the first.
  const std::optional<NamespaceId> space = owner.entry ? std::nullopt : owner.space;
  return tx.Execute(
      "INSERT INTO upkeep_policies (key, project, namespace_id, enabled, settings) "
      "VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (key) DO UPDATE SET enabled = ?4, settings = ?5",
      owner.Key(), owner.project, space, policy.enabled, PropertiesColumn(policy.settings));
}

Status DeleteUpkeepPolicy(Transaction& tx, const PolicyOwner& owner) {
  return tx.Execute("DELETE FROM upkeep_policies WHERE key = ?1", owner.Key());
}

Result<std::optional<UpkeepPolicyRecord>> FindUpkeepPolicy(Transaction& tx,
                                                           const PolicyOwner& owner) {
  return tx.One(ReadUpkeepPolicy, "SELECT enabled, settings FROM upkeep_policies WHERE key = ?1",
                owner.Key());
}

Result<bool> HasEnabledUpkeepPolicies(Transaction& tx) {
  return tx.Any("SELECT 1 FROM upkeep_policies WHERE enabled = 1 LIMIT 1");
}

Status MarkManaged(Transaction& tx, EntryId table) {
  return tx.Execute("INSERT INTO managed_tables (entry_id) VALUES (?1) ON CONFLICT DO NOTHING",
                    table);
}

Result<bool> HasManagedTables(Transaction& tx) {
  return tx.Any("SELECT 1 FROM managed_tables LIMIT 1");
}

Status UnmarkManaged(Transaction& tx, const EntryRecord& table) {
  return tx.Execute(
      "DELETE FROM managed_tables WHERE entry_id IN "
      "(SELECT id FROM entries WHERE id = ?1 AND version = ?2)",
      table.id, table.version);
}

Result<std::vector<TableStanding>> TablesAfter(Transaction& tx, EntryId after, std::int64_t limit) {
  return tx.All(ReadStanding,
                "SELECT e.id, e.namespace_id, e.name, e.metadata_location, e.version, "
                "(SELECT catalog_id FROM namespaces WHERE id = e.namespace_id), "
                "(SELECT entry_id FROM managed_tables WHERE entry_id = e.id) "
                "FROM entries e WHERE e.id > ?1 AND e.kind = ?2 ORDER BY e.id LIMIT ?3",
                after, EntryKind::kTable, limit);
}

}  // namespace tarn::store
