#include "jobs/service.h"

#include <unistd.h>

#include "base/log.h"
#include "jobs/engines/yarn.h"
#include "jobs/sweep.h"

namespace tarn::jobs {
namespace {

using namespace std::chrono_literals;

constexpr const char* kJobsRole = "jobs";
constexpr auto kTendInterval = 200ms;
constexpr auto kTendIntervalWithoutJobs = 2s;
constexpr auto kSweepInterval = 1min;

Status CheckJobOptions(const JobOptions& options, const Origin& origin) {
  if (::access(options.folder.c_str(), W_OK | X_OK) != 0) {
    return storage::SystemFailure("use the --job-folder", options.folder.string());
  }
  if (options.scheduler == Scheduler::kYarn) TARN_TRY(YarnInterface(FindRuntime(options.runtime)));
  if (options.scheduler != Scheduler::kLocal && http::IsLoopback(origin.url.address)) {
    LogWarning("Executors on other machines cannot reach {}: set --job-url", origin.url.origin);
  }
  return {};
}

}  // namespace

Result<std::unique_ptr<Service>> Service::Open(const Parts& parts) {
  const User user = TARN_TRY(FindUser(parts.options.user));
  if (parts.options.enabled) {
    TARN_TRY(CheckJobOptions(parts.options, parts.origin));
    TARN_TRY(parts.store.peers().TakeRole(kJobsRole));
  }
  return std::unique_ptr<Service>(new Service(parts, user));
}

Service::Service(const Parts& parts, const User& user)
    : supervisor_(parts.private_folder / "jobs", parts.home, user),
      sites_(parts.options, user, parts.origin, parts.accounts, parts.buckets,
             parts.private_folder),
      backend_{parts.store, parts.clock, parts.authorizer, parts.buckets.objects(), parts.options,
               supervisor_, sites_},
      links_(parts.authorizer, parts.clock, parts.options.links_address,
             parts.origin.url.address.host, parts.certificate) {
  tender_.emplace(parts.options.enabled ? kTendInterval : kTendIntervalWithoutJobs,
                  std::bind_front(&Service::Tend, this));
}

Result<std::vector<std::string>> Service::Regions(const access::Principal& caller,
                                                  const std::string& project) const {
  const Name place{.project = project};
  if (!backend_.Require(caller, access::kClusterJobsList, place) &&
      !backend_.Require(caller, access::kBatchesList, place)) {
    TARN_TRY(backend_.Require(caller, access::kClustersList, place));
  }
  return backend_.store.Read(
      [&](store::Transaction& tx) { return store::DataprocRegions(tx, project); });
}

void Service::Tend(const std::stop_token& stop) {
  // To any other replica, every job would seem to be lost.
  if (!backend_.store.peers().HasRole(kJobsRole).value_or(false)) return;
  std::string complaint;
  const auto attempt = [&](const auto& step) {
    try {
      if (const Status done = step(); !done) complaint = done.error().message;
    } catch (const std::exception& error) {
      complaint = error.what();
    }
  };
  attempt([&] { return keeper_.Tend(); });
  attempt([&] { return runner_.Tend(stop); });
  if (backend_.clock.Now() >= next_sweep_) {
    next_sweep_ = backend_.clock.Now() + kSweepInterval;
    attempt([&] { return Sweep(backend_); });
  }
  if (!complaint.empty() && complaint != last_complaint_)
    LogError("Cannot tend jobs: {}", complaint);
  last_complaint_ = complaint;
}

}  // namespace tarn::jobs
