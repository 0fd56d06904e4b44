#include "api/iceberg_rest/tables.h"

#include "api/door/json.h"
#include "api/iceberg_rest/load_result.h"
#include "iceberg/json/requests.h"
#include "snapshots/append_merge.h"

namespace tarn::api::rest {
namespace {

Result<catalog::NamedCommit> ReadTableChange(const boost::json::value& json) {
  const JsonObject fields = TARN_TRY(FromJson<JsonObject>(json, "Each item of table-changes"));
  catalog::NamedCommit change;
  change.name = TARN_TRY(ReadIdentifier(fields, "identifier"));
  change.commit = TARN_TRY(iceberg::ParseTableCommit(fields));
  return change;
}

}  // namespace

Reply UnregisterTable(const Request& request) {
  const catalog::EntryPtr last =
      TARN_TRY(request.metastore.remover().Unregister(request.call, request.Entry()));
  return LoadResult(request.exchange.request, *last);
}

Reply CommitTransaction(const Request& request) {
  const JsonBody body = TARN_TRY(JsonBody::Of(request.exchange));
  const JsonArray items = TARN_TRY(body.fields().Required<JsonArray>("table-changes"));
  std::vector<catalog::NamedCommit> changes = TARN_TRY(ReadEach(items, ReadTableChange));
  snapshots::AppendMerge merge(request.metastore.backend(), request.planner, request.call);
  if (changes.size() == 1) changes.front().rebaser = &merge;
  TARN_TRY(request.metastore.committer().CommitAll(request.call, changes));
  return NoContent();
}

Reply ReportMetrics(const Request& request) {
  const JsonBody body = TARN_TRY(JsonBody::Of(request.exchange));
  TARN_TRY(body.fields().Required<std::string>("report-type"));
  TARN_TRY(request.metastore.entries().RequireExists(request.call, request.kind, request.Entry()));
  return NoContent();
}

}  // namespace tarn::api::rest
