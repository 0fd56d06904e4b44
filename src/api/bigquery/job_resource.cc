#include "api/bigquery/job_resource.h"

#include "base/json/parse.h"
#include "base/text.h"
#include "base/uuid.h"
#include "bigquery/json/annotations.h"
#include "bigquery/properties.h"
#include "query/jobs/labels.h"

namespace tarn::api::bq {
namespace {

using boost::json::object;

object JobStatusJson(const query::Job& job) {
  object status{{"state", job.done() ? "DONE" : job.started ? "RUNNING" : "PENDING"}};
  if (job.failed()) {
    const object error{{"reason", job.error_reason}, {"message", job.error_message}};
    status["errorResult"] = error;
    status["errors"].emplace_array().push_back(error);
  }
  return status;
}

// Clients look for the table that a statement made among its settings. Given one for a SELECT, the
// Python client would read it over gRPC, which Tarn does not serve; dbt cannot do without it.
void NameTarget(const query::Job& job, boost::json::value& json) {
  boost::system::error_code absent;
  const auto find = [&](std::string_view path) { return json.find_pointer(path, absent); };
  constexpr std::string_view kTarget = "/configuration/query/destinationTable";
  if (const auto* target = find("/statistics/query/ddlTargetTable")) {
    json.set_at_pointer(kTarget, object(target->as_object()));
  } else if (find("/statistics/query/schema") != nullptr && find(kTarget) == nullptr &&
             find("/configuration/labels/dbt_invocation_id") != nullptr) {
    json.set_at_pointer(
        kTarget,
        object{{"projectId", job.project}, {"datasetId", kResultsDataset}, {"tableId", job.id}});
  }
}

}  // namespace

object JobReferenceJson(const query::Job& job) {
  return {{"projectId", job.project}, {"jobId", job.id}, {"location", job.location}};
}

object JobJson(const query::Job& job) {
  object statistics = StoredJson(job.statistics);
  statistics["creationTime"] = bigquery::MillisText(job.created);
  if (job.started) statistics["startTime"] = bigquery::MillisText(*job.started);
  if (job.ended) statistics["endTime"] = bigquery::MillisText(*job.ended);
  object configuration = StoredJson(job.configuration);
  configuration["jobType"] = configuration.contains("query") ? "QUERY" : "LOAD";
  boost::json::value json =
      object{{"kind", "bigquery#job"},
             {"id", fmt::format("{}:{}.{}", job.project, job.location, job.id)},
             {"jobReference", JobReferenceJson(job)},
             {"user_email", job.owner},
             {"configuration", std::move(configuration)},
             {"statistics", std::move(statistics)},
             {"status", JobStatusJson(job)}};
  NameTarget(job, json);
  return std::move(json.as_object());
}

Result<std::shared_ptr<const query::ResultRows>> FindResultTable(const Request& request) {
  if (request.exchange.params["dataset"] != kResultsDataset) return nullptr;
  const query::Job job = TARN_TRY(request.services.sql.jobs().Get(
      request.exchange.caller, request.project(), request.exchange.params["table"]));
  if (job.rows) return job.rows;
  return Fail(ErrorCode::kNotFound, "Job {} has no result for this caller", job.id);
}

object StoredJson(std::string_view text) {
  return {ParseJson(text).value().as_object(), boost::json::storage_ptr()};
}

Result<query::JobRequest> ReadJobRequest(const Request& request, JsonObject job) {
  const object none;
  const JsonObject reference = TARN_TRY(job.Or("jobReference", JsonObject(none)));
  const JsonObject configuration = TARN_TRY(job.Required<JsonObject>("configuration"));
  TARN_TRY(request.CheckReference(reference));
  TARN_TRY(
      AcceptOnly(configuration, {"query", "load", "dryRun", "labels", "jobTimeoutMs", "jobType"}));
  TARN_TRY(query::CheckJobLabels(TARN_TRY(configuration.Or<Properties>("labels"))));
  query::JobRequest read{.project = request.project(), .configuration = configuration.raw()};
  read.id = TARN_TRY(reference.Or("jobId", "job_" + NewUuid()));
  read.location = TARN_TRY(reference.Or("location", std::string(bigquery::kDefaultRegion)));
  if (const auto millis = TARN_TRY(ReadCount(configuration, "jobTimeoutMs")); millis > 0) {
    read.timeout = std::chrono::milliseconds(*millis);
  }
  return read;
}

Result<std::optional<std::int64_t>> ReadCount(const http::Request& request, std::string_view name) {
  const std::optional<std::string> text = request.Query(name);
  if (!text) return std::nullopt;
  return bigquery::ParseCount(name, *text);
}

}  // namespace tarn::api::bq
