#include <algorithm>
#include <array>

#include "api/bigquery/job_resource.h"
#include "api/bigquery/job_settings.h"
#include "api/bigquery/row_pages.h"
#include "api/door/names.h"
#include "base/crypto.h"
#include "base/text.h"

// The methods that answer with rows.

namespace tarn::api::bq {
namespace {

using boost::json::object;
using std::chrono::milliseconds;

// A client that wants to wait longer asks again.
constexpr milliseconds kMaxPatience = std::chrono::seconds(10);

milliseconds Patience(std::optional<std::int64_t> asked) {
  return std::min(milliseconds(asked.value_or(kMaxPatience.count())), kMaxPatience);
}

Status WriteJobRows(const Request& request, const query::Job& job, const RowPageRequest& page,
                    object& reply) {
  if (job.rows) return WriteResultPage(*job.rows, page, reply);
  const object configuration = StoredJson(job.configuration);
  const JsonObject settings = TARN_TRY(JsonObject(configuration).Required<JsonObject>("query"));
  if (JsonObject(configuration).Or("dryRun", false).value_or(false)) return {};
  if (settings.Find("destinationTable") != nullptr) {
    const auto table = TARN_TRY(ReadDestination(request, settings, "WRITE_EMPTY"));
    return WriteTablePage(request, {.call = table.call, .name = table.name}, page, reply);
  }
  if (!reply.contains("schema") || reply.contains("ddlOperationPerformed")) return {};
  return std::unexpected(job.WhyNoRows(request.exchange.caller));
}

Reply ResultsReply(const Request& request, std::string_view kind, const query::Job& job,
                   const RowPageRequest& page) {
  if (job.failed()) return Fail(query::CodeOf(job.error_reason), "{}", job.error_message);
  object reply;
  const object statistics = StoredJson(job.statistics);
  if (const auto report = TARN_TRY(JsonObject(statistics).Optional<JsonObject>("query"))) {
    reply = report->raw();
  }
  reply["kind"] = kind;
  reply["jobReference"] = JobReferenceJson(job);
  reply["jobComplete"] = job.done();
  if (job.done()) {
    reply["totalRows"] = "0";
    TARN_TRY(WriteJobRows(request, job, page, reply));
  }
  return JsonReply(reply);
}

Reply GetQueryResults(const Request& request) {
  const RowPageRequest page = TARN_TRY(ReadRowPage(request.http()));
  const milliseconds patience = Patience(TARN_TRY(ReadCount(request.http(), "timeoutMs")));
  const query::Job job = TARN_TRY(request.services.sql.jobs().Get(
      request.exchange.caller, request.project(), request.exchange.params["job"], patience));
  return ResultsReply(request, "bigquery#getQueryResultsResponse", job, page);
}

// The Job that a QueryRequest stands for. A repeat of the request gets the same id.
Result<object> JobOfQueryRequest(const Request& request, JsonObject body) {
  object settings = body.raw();
  object configuration;
  object reference;
  const auto move = [&](std::string_view key, object& to) {
    if (const boost::json::value* value = body.Find(key)) to[key] = *value;
    settings.erase(key);
  };
  for (const char* key : {"dryRun", "labels", "jobTimeoutMs"}) move(key, configuration);
  move("location", reference);
  for (const char* key : {"kind", "requestId", "timeoutMs", "maxResults", "formatOptions",
                          "jobCreationMode", "preserveNulls", "queryResultsFormat"}) {
    settings.erase(key);
  }
  if (const auto id = TARN_TRY(body.Optional<std::string>("requestId"))) {
    reference["jobId"] =
        "job_" + Hex(Sha256(fmt::format("{} {} {}", request.exchange.caller.email, *id,
                                        TARN_TRY(body.Or<std::string>("query")))));
  }
  configuration["query"] = std::move(settings);
  return object{{"jobReference", std::move(reference)},
                {"configuration", std::move(configuration)}};
}

Reply RunQuery(const Request& request) {
  const JsonBody body = TARN_TRY(JsonBody::Of(request.exchange));
  const RowPageRequest page = TARN_TRY(ReadRowPage(body.fields()));
  const milliseconds patience = Patience(TARN_TRY(ReadCount(body.fields(), "timeoutMs")));
  const object json = TARN_TRY(JobOfQueryRequest(request, body.fields()));
  const query::JobRequest wanted = TARN_TRY(ReadJobRequest(request, JsonObject(json)));
  Result<query::Job> job = StartQuery(request, wanted);
  const bool dry_run = TARN_TRY(body.fields().Or("dryRun", false));
  if (!dry_run && (job || FailedWith(job, ErrorCode::kAlreadyExists))) {
    job = request.services.sql.jobs().Get(request.exchange.caller, wanted.project, wanted.id,
                                          patience);
  }
  return ResultsReply(request, "bigquery#queryResponse", TARN_TRY(std::move(job)), page);
}

Reply ListTableData(const Request& request) {
  query::TablePageRequest table{.name = request.Table()};
  table.call = TARN_TRY(request.Call());
  const std::string selected = request.http().Query("selectedFields").value_or("");
  if (!selected.empty()) {
    for (const std::string_view name : Split(selected, ',')) table.columns.emplace_back(name);
  }
  const RowPageRequest page = TARN_TRY(ReadRowPage(request.http()));
  object reply{{"kind", "bigquery#tableDataList"}};
  const auto result = TARN_TRY(FindResultTable(request));
  if (result && !selected.empty()) return Invalid("A job's result takes no selectedFields");
  TARN_TRY(result ? WriteResultPage(*result, page, reply)
                  : WriteTablePage(request, std::move(table), page, reply));
  reply.erase("schema");
  return JsonReply(reply);
}

// For a table of any catalog and namespace, which BigQuery's names cannot all reach.
Reply ListOwnRows(const Services& services, const Exchange& exchange) {
  query::TablePageRequest table{.name = EntryIn(exchange)};
  table.call = TARN_TRY(CallOf(services.registry, exchange));
  const RowPageRequest page = TARN_TRY(ReadRowPage(exchange.request));
  object reply;
  TARN_TRY(WriteTablePage({services, exchange}, std::move(table), page, reply));
  return JsonReply(reply);
}

// clang-format off
constexpr auto kResultOperations = std::to_array<Operation>({
    {"jobs.query",           "POST", "projects/{project}/queries",       access::kJobsCreate, RunQuery},
    {"jobs.getQueryResults", "GET",  "projects/{project}/queries/{job}", access::kJobsGet,    GetQueryResults,
     "location:string maxResults:integer pageToken:string startIndex:string timeoutMs:integer formatOptions.useInt64Timestamp:boolean formatOptions.timestampOutputFormat:string"},
    {"tabledata.list",       "GET",  "projects/{project}/datasets/{dataset}/tables/{table}/data", access::kTablesGet, ListTableData,
     "selectedFields:string maxResults:integer pageToken:string startIndex:string formatOptions.useInt64Timestamp:boolean formatOptions.timestampOutputFormat:string"},
});
// clang-format on

}  // namespace

Operations ResultOperations() { return kResultOperations; }

Route OwnRowsRoute(const Services& services) {
  return {.method = "GET",
          .pattern = "/admin/v1/catalogs/{prefix}/namespaces/{namespace}/tables/{table}/rows",
          .needs = access::kTablesGet,
          .serve = std::bind_front(ListOwnRows, services)};
}

}  // namespace tarn::api::bq
