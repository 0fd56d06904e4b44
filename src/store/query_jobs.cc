#include "store/query_jobs.h"

namespace tarn::store {
namespace {

constexpr std::string_view kSelectQueryJobs =
    "SELECT number, project, id, owner, location, created_ms, started_ms, ended_ms, error_reason, "
    "error_message, statistics, configuration, (SELECT s.id FROM servers s WHERE s.id = server) "
    "FROM query_jobs WHERE project = ?1";

QueryJobRecord ReadQueryJob(const Row& row) {
  const auto time = [&](int column) {
    return row.IsNull(column) ? std::nullopt : std::optional(row.Time(column));
  };
  return {.number = row.Integer(0),
          .project = row.Text(1),
          .id = row.Text(2),
          .owner = row.Text(3),
          .location = row.Text(4),
          .created = row.Time(5),
          .started = time(6),
          .ended = time(7),
          .error_reason = row.Text(8),
          .error_message = row.Text(9),
          .statistics = row.Text(10),
          .configuration = row.Text(11),
          .server = row.Text(12)};
}

}  // namespace

Result<std::int64_t> InsertQueryJob(Transaction& tx, const QueryJobRecord& job) {
  return tx.Insert<std::int64_t>(
      "INSERT INTO query_jobs (project, id, owner, location, created_ms, error_reason, "
      "error_message, statistics, configuration, server) VALUES (?1, ?2, ?3, ?4, ?5, '', '', '{}', "
      "?6, ?7) "
      "RETURNING number",
      job.project, job.id, job.owner, job.location, job.created, job.configuration, job.server);
}

Status EndQueryJob(Transaction& tx, const QueryJobRecord& job) {
  return tx.Execute(
      "UPDATE query_jobs SET started_ms = ?2, ended_ms = ?3, error_reason = ?4, "
      "error_message = ?5, statistics = ?6 WHERE number = ?1",
      job.number, job.started, job.ended, job.error_reason, job.error_message, job.statistics);
}

Result<std::optional<QueryJobRecord>> FindQueryJob(Transaction& tx, std::string_view project,
                                                   std::string_view id) {
  return tx.One(ReadQueryJob, fmt::format("{} AND id = ?2", kSelectQueryJobs), project, id);
}

Result<std::vector<QueryJobRecord>> ListQueryJobs(Transaction& tx, const QueryJobFilter& filter) {
  const std::string sql = fmt::format("{} AND number < ?2 {} ORDER BY number DESC LIMIT ?3",
                                      kSelectQueryJobs, filter.owner ? "AND owner = ?4" : "");
  return filter.owner
             ? tx.All(ReadQueryJob, sql, filter.project, filter.before, filter.limit, *filter.owner)
             : tx.All(ReadQueryJob, sql, filter.project, filter.before, filter.limit);
}

Result<std::int64_t> PruneQueryJobs(Transaction& tx, Timestamp cutoff, std::int64_t limit) {
  return tx.Count(
      "DELETE FROM query_jobs WHERE number IN (SELECT number FROM query_jobs ORDER BY number "
      "LIMIT ?2) AND created_ms < ?1",
      cutoff, limit);
}

}  // namespace tarn::store
