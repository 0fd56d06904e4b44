#include "cli/commands/job_commands.h"

#include <algorithm>
#include <thread>

#include "base/text.h"
#include "cli/client/admin_paths.h"
#include "cli/client/table.h"
#include "cli/commands/job_output.h"
#include "http/escape.h"

namespace tarn::cli {
namespace {

namespace json = boost::json;

constexpr std::chrono::milliseconds kJobPause{250};

// The paths of those collections, in each region.
Result<std::vector<std::string>> CollectionPaths(const Regions& where, AdminClient& client,
                                                 std::initializer_list<std::string_view> names) {
  const std::string project = ProjectPath(where.project, client);
  std::vector<std::string> regions{where.region};
  if (where.region.empty()) {
    const json::value reply = TARN_TRY(client.Call("GET", "/admin" + project + "/regions"));
    regions = TARN_TRY(Field<std::vector<std::string>>(reply, "regions"));
  }
  std::vector<std::string> paths;
  for (const std::string& region : regions) {
    for (const std::string_view name : names) {
      paths.push_back(fmt::format("{}/{}/{}/{}", project,
                                  name == "batches" ? "locations" : "regions", http::Escape(region),
                                  name));
    }
  }
  return paths;
}

std::string RegionIn(std::string_view path) { return std::string(Split(path, '/').at(5)); }

// One form for both: each pair of pointers has a job's and then a batch's.
json::value JobSummary(std::string_view collection, const json::value& run) {
  const auto either = [&](std::string_view of_job, std::string_view of_batch) {
    return CellAt(run, of_job) + CellAt(run, of_batch);
  };
  const std::string name = either("/reference/jobId", "/name");
  std::string created = either("/statusHistory/0/stateStartTime", "/createTime");
  if (created.empty()) created = CellAt(run, "/status/stateStartTime");
  return {{"id", name.substr(name.rfind('/') + 1)},
          {"kind", collection.ends_with("batches") ? "batch" : "job"},
          {"region", RegionIn(collection)},
          {"cluster", CellAt(run, "/placement/clusterName")},
          {"created", created},
          {"state", either("/status/state", "/state")},
          {"detail", either("/status/details", "/stateMessage")},
          {"output", either("/driverOutputResourceUri", "/runtimeInfo/outputUri")},
          {"resource", run}};
}

struct Located {
  std::string collection;
  std::string path;
  json::value resource;

  json::value Summary() const { return JobSummary(collection, resource); }
};

Result<Located> Locate(const JobChoice& choice, AdminClient& client,
                       std::initializer_list<std::string_view> names) {
  std::vector<Located> found;
  Error absence{ErrorCode::kNotFound,
                fmt::format("Nothing in the project is called {}", Printable(choice.id))};
  for (const std::string& collection : TARN_TRY(CollectionPaths(choice, client, names))) {
    const std::string path = collection + "/" + http::Escape(choice.id);
    Result<json::value> resource = client.Call("GET", path);
    if (FailedWith(resource, ErrorCode::kForbidden)) {
      absence = resource.error();
    } else if (!FailedWith(resource, ErrorCode::kNotFound)) {
      found.emplace_back(collection, path, TARN_TRY(std::move(resource)));
    }
  }
  if (found.empty()) return std::unexpected(absence);
  if (found.size() > 1)
    return Invalid("Several are called {}: give --region", Printable(choice.id));
  return found.front();
}

Result<Located> LocateJob(const JobChoice& choice, AdminClient& client) {
  return Locate(choice, client, {"jobs", "batches"});
}

}  // namespace

Result<Answer> Execute(const ListJobs& command, AdminClient& client) {
  json::array jobs;
  for (const std::string& path : TARN_TRY(CollectionPaths(command, client, {"jobs", "batches"}))) {
    const std::size_t enough = jobs.size() + command.limit;
    std::string token;
    do {
      const auto page = TARN_TRY(client.Call("GET", path + "?pageToken=" + http::Escape(token)));
      for (const json::value& run : TARN_TRY(Field<JsonArray>(page, Split(path, '/').back()))) {
        jobs.push_back(JobSummary(path, run));
      }
      token = CellAt(page, "/nextPageToken");
    } while (!token.empty() && jobs.size() < enough);
  }
  std::ranges::stable_sort(jobs, std::greater(),
                           [](const json::value& job) { return CellAt(job, "/created"); });
  jobs.resize(std::min(jobs.size(), command.limit));
  return Tabulate(json::object{{"jobs", jobs}}, "jobs",
                  {{"ID", "/id"},
                   {"KIND", "/kind"},
                   {"REGION", "/region"},
                   {"CLUSTER", "/cluster"},
                   {"CREATED", "/created"},
                   {"STATE", "/state"}});
}

Result<Answer> Execute(const ShowJob& command, AdminClient& client) {
  const json::value job = TARN_TRY(LocateJob(command, client)).Summary();
  std::vector<Row> facts;
  for (const auto& [name, value] : job.get_object()) {
    if (value.is_string()) facts.push_back({name, std::string(value.get_string())});
  }
  return Answer{FormatFacts(facts), job};
}

Result<Answer> Execute(const CancelJob& command, AdminClient& client) {
  const Located job = TARN_TRY(LocateJob(command, client));
  const std::string path =
      job.collection.ends_with("batches") ? "/v1/" + CellAt(job.resource, "/operation") : job.path;
  TARN_TRY(client.Call("POST", path + ":cancel", json::object()));
  return Answer{fmt::format("{} is stopping\n", Printable(command.id))};
}

Status Execute(const ShowJobOutput& command, AdminClient& client, Terminal& terminal) {
  Located job = TARN_TRY(LocateJob(command, client));
  JobOutput output(CellAt(job.Summary(), "/output"), client, terminal);
  for (;; std::this_thread::sleep_for(kJobPause)) {
    const json::value summary = job.Summary();
    const std::string state = CellAt(summary, "/state");
    const bool succeeded = state == "DONE" || state == "SUCCEEDED";
    const bool ended = succeeded || state == "ERROR" || state == "FAILED" || state == "CANCELLED";
    TARN_TRY(output.PrintNews(/*last=*/ended || !command.follow));
    if (succeeded || !command.follow) return {};
    if (ended) return Invalid("{}: {}", state, Printable(CellAt(summary, "/detail")));
    job.resource = TARN_TRY(client.Call("GET", job.path));
  }
}

Result<Answer> Execute(const ListClusters& command, AdminClient& client) {
  json::array clusters;
  for (const std::string& path : TARN_TRY(CollectionPaths(command, client, {"clusters"}))) {
    for (json::value& cluster : TARN_TRY(client.List(path, "clusters", kGooglePaging))) {
      cluster.set_at_pointer("/region", RegionIn(path));
      clusters.push_back(std::move(cluster));
    }
  }
  return Tabulate(json::object{{"clusters", clusters}}, "clusters",
                  {{"NAME", "/clusterName"},
                   {"REGION", "/region"},
                   {"STATE", "/status/state"},
                   {"SINCE", "/status/stateStartTime"}});
}

Status Execute(const DeleteCluster& command, AdminClient& client, Terminal& terminal) {
  const Located cluster = TARN_TRY(Locate(command, client, {"clusters"}));
  json::value operation = TARN_TRY(client.Call("DELETE", cluster.path));
  while (CellAt(operation, "/done") != "true") {
    terminal.Progress("Stopping its jobs and components");
    std::this_thread::sleep_for(kJobPause);
    operation = TARN_TRY(client.Call("GET", "/v1/" + CellAt(operation, "/name")));
  }
  const std::string failure = CellAt(operation, "/error/message");
  if (!failure.empty()) return Invalid("{}", Printable(failure));
  terminal.Show({fmt::format("Deleted cluster {}\n", Printable(command.id))});
  return {};
}

}  // namespace tarn::cli
