#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <semaphore>
#include <vector>

#include "query/jobs/runner.h"

namespace tarn::query {

constexpr std::chrono::days kJobRetention{7};
constexpr std::chrono::hours kResultRetention{24};
constexpr std::size_t kMaxKeptResults = 10'000;
constexpr std::uint64_t kMaxKeptResultBytes = std::uint64_t{16} * 1024 * kMiB;

// Callers wait on the threads that also serve commits, so only this many may.
constexpr std::ptrdiff_t kMaxWaitingCallers = 16;

// BigQuery's jobs. Each is in the store before it runs, so an id runs once, also across a restart.
// Its result lasts only as long as the process. Thread-safe.
class Jobs {
 public:
  Jobs(const Workspace::Parts& parts, const QueryOptions& options, std::filesystem::path folder);

  Status RequireRightToSubmit(const access::Principal& caller, std::string_view project) const;

  // Fails with kAlreadyExists if the project has a job of that id.
  Result<Job> Submit(const access::Principal& caller, const JobRequest& request, Work work);

  // Waits up to `patience` for the job's end. Only its owner and the administrator get its rows.
  Result<Job> Get(const access::Principal& caller, std::string_view project, std::string_view id,
                  std::chrono::milliseconds patience = {});

  // Asks it to stop. What it has committed stays.
  Result<Job> Cancel(const access::Principal& caller, std::string_view project,
                     std::string_view id);

  // Without an owner, it takes the right to list everyone's.
  Result<std::vector<Job>> List(const access::Principal& caller,
                                const store::QueryJobFilter& filter);

  // Runs a dry run to its end. It leaves no record, and its failure is the call's.
  Result<Job> Rehearse(const access::Principal& caller, const JobRequest& request, Work work);

  // For work that is no job: it waits its turn like one, and leaves no record.
  Result<Product> RunNow(const access::Principal& caller, Work work);

 private:
  struct Live {
    Job job;
    std::stop_source stop;
  };

  Job NewJob(const access::Principal& caller, const JobRequest& request) const;

  // `permission` is needed for a job that is not the caller's.
  Result<store::QueryJobRecord> Find(const access::Principal& caller, std::string_view project,
                                     std::string_view id, const access::Permission& permission);
  Job Current(store::QueryJobRecord stored) const;
  bool IsElsewhere(const store::QueryJobRecord& job) const;
  void Start(std::int64_t number);
  void End(std::int64_t number, const Status& status, Product product);
  void ForgetOldResults();
  void Prune(const std::stop_token& stop);

  const catalog::Backend& backend_;
  std::mutex mutex_;
  std::condition_variable ended_;
  std::map<std::int64_t, Live> live_;  // By number: those that run or wait, and those in `kept_`.
  std::deque<std::int64_t> kept_;      // Ended jobs, oldest first.
  std::uint64_t kept_bytes_ = 0;
  std::counting_semaphore<kMaxWaitingCallers> waiting_{kMaxWaitingCallers};
  BackgroundTask janitor_;
  Runner runner_;  // Last, since its threads use the rest.
};

}  // namespace tarn::query
