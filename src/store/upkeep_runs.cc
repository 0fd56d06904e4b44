#include "store/upkeep_runs.h"

#include "store/json_columns.h"

namespace tarn::store {
namespace {

UpkeepRunRecord ReadUpkeepRun(const Row& row) {
  return {.id = row.Integer(0),
          .table = row.As<EntryId>(1),
          .task = row.Text(2),
          .principal = row.Text(3),
          .dry_run = row.Integer(4) != 0,
          .server = row.Text(5),
          .started = row.Time(6),
          .ended = row.IsNull(7) ? std::nullopt : std::optional(row.Time(7)),
          .error = row.Text(8),
          .figures = ReadPropertiesColumn(row.Text(9)),
          .notes = ReadListColumn(row.Text(10)),
          .server_runs = !row.IsNull(11)};
}

std::string SelectUpkeepRuns(std::string_view condition) {
  return fmt::format(
      "SELECT r.id, entry_id, task, principal, dry_run, server, started_ms, ended_ms, error, "
      "figures, notes, s.id FROM upkeep_runs r LEFT JOIN servers s ON s.id = r.server WHERE {}",
      condition);
}

}  // namespace

Result<std::int64_t> InsertUpkeepRun(Transaction& tx, const UpkeepRunRecord& run) {
  TARN_TRY(tx.Execute(
      "DELETE FROM upkeep_runs WHERE entry_id = ?1 AND task = ?2 AND id <= (SELECT id FROM "
      "upkeep_runs WHERE entry_id = ?1 AND task = ?2 ORDER BY id DESC LIMIT 1 OFFSET ?3)",
      run.table, run.task, kKeptUpkeepRuns - 1));
  return tx.Insert<std::int64_t>(
      "INSERT INTO upkeep_runs (entry_id, task, principal, dry_run, server, started_ms, error, "
      "figures, notes) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) RETURNING id",
      run.table, run.task, run.principal, run.dry_run, run.server, run.started, run.error,
      PropertiesColumn(run.figures), ListColumn(run.notes));
}

Status UpdateUpkeepRun(Transaction& tx, const UpkeepRunRecord& run) {
  return tx.Execute(
      "UPDATE upkeep_runs SET ended_ms = ?2, error = ?3, figures = ?4, notes = ?5 WHERE id = ?1",
      run.id, run.ended, run.error, PropertiesColumn(run.figures), ListColumn(run.notes));
}

Result<std::optional<UpkeepRunRecord>> FindUpkeepRun(Transaction& tx, EntryId table,
                                                     std::int64_t id) {
  return tx.One(ReadUpkeepRun, SelectUpkeepRuns("entry_id = ?1 AND r.id = ?2"), table, id);
}

Result<std::vector<UpkeepRunRecord>> ListUpkeepRuns(Transaction& tx, EntryId table) {
  return tx.All(ReadUpkeepRun, SelectUpkeepRuns("entry_id = ?1 ORDER BY r.id DESC"), table);
}

}  // namespace tarn::store
