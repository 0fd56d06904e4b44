#include "store/changes.h"

namespace tarn::store {
namespace {

ChangeRecord ReadChange(const Row& row) {
  return {.at = row.Time(0),
          .principal = row.Text(1),
          .project = row.Text(2),
          .action = row.Text(3),
          .resource = row.Text(4),
          .detail = row.Text(5)};
}

}  // namespace

Status AppendChange(Transaction& tx, const ChangeRecord& change) {
  return tx.Execute(
      "INSERT INTO changes (at_ms, principal, project, action, resource, detail, fingerprint) "
      "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)",
      change.at, change.principal, change.project, change.action, change.resource, change.detail,
      change.fingerprint);
}

Result<std::optional<ChangeRecord>> FindChange(Transaction& tx, std::string_view fingerprint) {
  return tx.One(ReadChange,
                "SELECT at_ms, principal, project, action, resource, detail FROM changes "
                "WHERE fingerprint = ?1 ORDER BY id DESC LIMIT 1",
                fingerprint);
}

Result<std::int64_t> PruneChanges(Transaction& tx, Timestamp cutoff, std::int64_t limit) {
  return tx.Count(
      "DELETE FROM changes WHERE id IN (SELECT id FROM changes ORDER BY id LIMIT ?2) "
      "AND at_ms < ?1",
      cutoff, limit);
}

}  // namespace tarn::store
