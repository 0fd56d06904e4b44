#include "store/changes.h"

namespace tarn::store {
namespace {

ChangeRecord ReadChange(const Row& row) {
  return {.at = row.Time(0),
          .principal = row.Text(1),
          .project = row.Text(2),
          .action = row.Text(3),
          .resource = row.Text(4),
          .detail = row.Text(5),
          .denied = row.As<bool>(6),
          .id = row.Integer(7)};
}

std::string SelectChanges(std::string_view condition) {
  return fmt::format(
      "SELECT at_ms, principal, project, action, resource, detail, denied, id FROM changes WHERE "
      "{}",
      condition);
}

std::int64_t ReadChangeId(const Row& row) { return row.Integer(0); }

}  // namespace

Status AppendChange(Transaction& tx, const ChangeRecord& change) {
  return tx.Execute(
      "INSERT INTO changes (at_ms, principal, project, action, resource, detail, fingerprint, "
      "denied) "
      "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)",
      change.at, change.principal, change.project, change.action, change.resource, change.detail,
      change.fingerprint, change.denied);
}

Result<std::optional<ChangeRecord>> FindChange(Transaction& tx, std::string_view fingerprint) {
  return tx.One(ReadChange, SelectChanges("fingerprint = ?1 ORDER BY id DESC LIMIT 1"),
                fingerprint);
}

Result<std::vector<ChangeRecord>> ListChanges(Transaction& tx, const ChangeQuery& query) {
  return tx.All(ReadChange,
                SelectChanges("id > ?1 AND (?2 IS NULL OR project = ?2) ORDER BY id LIMIT ?3"),
                query.after, query.project, query.limit);
}

Result<std::optional<std::int64_t>> FindDenialBehind(Transaction& tx, std::int64_t count) {
  return tx.One(ReadChangeId,
                "SELECT id FROM changes WHERE denied = 1 ORDER BY id DESC LIMIT 1 OFFSET ?1",
                count);
}

Result<std::int64_t> PruneDenials(Transaction& tx, std::int64_t last, std::int64_t limit) {
  return tx.Count(
      "DELETE FROM changes WHERE id IN (SELECT id FROM changes WHERE denied = 1 AND id <= ?1 LIMIT "
      "?2)",
      last, limit);
}

Result<std::int64_t> PruneChanges(Transaction& tx, Timestamp cutoff, std::int64_t limit) {
  return tx.Count(
      "DELETE FROM changes WHERE id IN (SELECT id FROM changes ORDER BY id LIMIT ?2) "
      "AND at_ms < ?1",
      cutoff, limit);
}

}  // namespace tarn::store
