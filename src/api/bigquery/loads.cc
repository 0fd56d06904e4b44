#include "api/bigquery/loads.h"

#include "api/bigquery/job_settings.h"
#include "api/bigquery/load_settings.h"
#include "query/writing/load_sources.h"

namespace tarn::api::bq {
namespace {

Result<std::vector<query::LoadFile>> FilesToLoad(const Services& services, const LoadJob& load,
                                                 const query::SpoolFile* upload) {
  if (upload != nullptr) return std::vector<query::LoadFile>{{"the upload", upload->path()}};
  return query::FindLoadFiles(services.objects, load.destination.call.caller, load.uris);
}

boost::json::object LoadStatistics(std::span<const query::LoadFile> files,
                                   const query::LoadCounts& counts) {
  std::uint64_t bytes = 0;
  for (const query::LoadFile& file : files) {
    std::error_code gone;
    const std::uint64_t size = std::filesystem::file_size(file.path, gone);
    if (!gone) bytes += size;
  }
  return {{"inputFiles", std::to_string(files.size())},
          {"inputFileBytes", std::to_string(bytes)},
          {"outputRows", std::to_string(counts.rows)},
          {"badRecords", std::to_string(counts.bad_records)}};
}

}  // namespace

Result<LoadJob> ReadLoadJob(const Request& request, query::JobRequest job, bool is_upload) {
  TARN_TRY(request.services.sql.jobs().RequireRightToSubmit(request.exchange.caller, job.project));
  LoadJob load{.job = std::move(job)};
  const JsonObject configuration(load.job.configuration);
  if (TARN_TRY(configuration.Or("dryRun", false)) || configuration.Find("query") != nullptr) {
    return Fail(ErrorCode::kUnsupported, "A load job can have neither dryRun nor query");
  }
  const JsonObject settings = TARN_TRY(configuration.Required<JsonObject>("load"));
  load.settings = TARN_TRY(ReadLoadSettings(settings));
  load.destination = TARN_TRY(ReadDestination(request, settings, "WRITE_APPEND"));
  load.uris = TARN_TRY(settings.Or<std::vector<std::string>>("sourceUris"));
  if (load.uris.empty() != is_upload) {
    return Invalid("A load job takes either sourceUris or an uploaded file");
  }
  return load;
}

Result<query::Job> StartLoad(const Request& request, LoadJob load,
                             std::shared_ptr<const query::SpoolFile> upload) {
  const query::JobRequest job = load.job;
  auto work = [services = request.services, load = std::move(load), upload = std::move(upload)](
                  const query::JobContext& context, query::Product& product) -> Status {
    const auto files = TARN_TRY(FilesToLoad(services, load, upload.get()));
    const query::LoadCounts counts = TARN_TRY(
        query::Load(context.workspace, services.metastore, load.destination, load.settings, files));
    product.statistics["load"] = LoadStatistics(files, counts);
    return {};
  };
  return request.services.sql.jobs().Submit(request.exchange.caller, job, std::move(work));
}

}  // namespace tarn::api::bq
