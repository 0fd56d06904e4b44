#include "store/dataproc.h"

namespace tarn::store {
namespace {

Document ReadDocument(const Row& row) { return {row.Integer(0), row.Text(1)}; }

template <class... Args>
Result<Documents> SelectDocuments(Transaction& tx, std::string_view where, const Args&... args) {
  return tx.All(ReadDocument, fmt::format("SELECT number, document FROM dataproc WHERE {}", where),
                args...);
}

template <class... Args>
Result<Documents> SelectInPlace(Transaction& tx, const DataprocPlace& place, std::string_view rest,
                                const Args&... args) {
  return SelectDocuments(tx, fmt::format("project = ?1 AND kind = ?2 AND region = ?3 AND {}", rest),
                         place.project, place.kind, place.region, args...);
}

}  // namespace

Status PutDataproc(Transaction& tx, const DataprocRecord& record) {
  return tx.Execute(
      "INSERT INTO dataproc (project, kind, region, id, uuid, request_id, cluster_uuid, phase, "
      "changed_ms, document) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10) "
      "ON CONFLICT (uuid) DO UPDATE SET phase = ?8, changed_ms = ?9, document = ?10",
      record.place.project, record.place.kind, record.place.region, record.id, record.uuid,
      record.request_id, record.cluster_uuid, record.phase, record.changed, record.document);
}

Status DeleteDataproc(Transaction& tx, std::string_view uuid) {
  return tx.Execute("DELETE FROM dataproc WHERE uuid = ?1", uuid);
}

Result<Documents> DataprocById(Transaction& tx, const DataprocPlace& place, std::string_view id) {
  return SelectInPlace(tx, place, "id = ?4", id);
}

Result<Documents> DataprocByUuid(Transaction& tx, const DataprocPlace& place,
                                 std::string_view uuid) {
  return SelectInPlace(tx, place, "uuid = ?4", uuid);
}

Result<Documents> DataprocByRequest(Transaction& tx, const DataprocPlace& place,
                                    std::string_view request_id) {
  if (request_id.empty()) return {};
  return SelectInPlace(tx, place, "request_id = ?4", request_id);
}

Result<Documents> DataprocBefore(Transaction& tx, const DataprocPlace& place, std::int64_t number,
                                 std::int64_t limit) {
  return SelectInPlace(tx, place, "number < ?4 ORDER BY number DESC LIMIT ?5", number, limit);
}

Result<Documents> DataprocInPhase(Transaction& tx, Phase phase, std::int64_t limit) {
  return SelectDocuments(tx, "phase = ?1 ORDER BY number LIMIT ?2", phase, limit);
}

Result<Documents> DataprocOfCluster(Transaction& tx, Phase phase, std::string_view cluster_uuid) {
  return SelectDocuments(tx, "phase = ?1 AND cluster_uuid = ?2 ORDER BY number", phase,
                         cluster_uuid);
}

Result<Documents> ExpiredDataproc(Transaction& tx, DataprocKind kind, Timestamp cutoff,
                                  std::int64_t kept, std::int64_t limit) {
  return SelectDocuments(
      tx,
      "phase = ?1 AND kind = ?2 AND (changed_ms < ?3 OR number <= (SELECT number "
      "FROM dataproc WHERE phase = ?1 AND kind = ?2 ORDER BY number DESC LIMIT 1 "
      "OFFSET ?4)) ORDER BY number LIMIT ?5",
      Phase::kEnded, kind, cutoff, kept, limit);
}

Result<std::vector<std::string>> DataprocRegions(Transaction& tx, std::string_view project) {
  return tx.All(FirstText,
                "SELECT DISTINCT region FROM dataproc WHERE project = ?1 ORDER BY region", project);
}

Result<std::int64_t> CountDataproc(Transaction& tx, Phase phase) {
  const auto read = +[](const Row& row) { return row.Integer(0); };
  return TARN_TRY(tx.One(read, "SELECT count(*) FROM dataproc WHERE phase = ?1", phase))
      .value_or(0);
}

Result<bool> IsLiveDataproc(Transaction& tx, std::string_view uuid) {
  return tx.Any("SELECT 1 FROM dataproc WHERE uuid = ?1 AND phase < ?2", uuid, Phase::kEnded);
}

Result<bool> HasLiveDataproc(Transaction& tx, std::string_view project) {
  return tx.Any("SELECT 1 FROM dataproc WHERE phase < ?2 AND project = ?1 LIMIT 1", project,
                Phase::kEnded);
}

}  // namespace tarn::store
