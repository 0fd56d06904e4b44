#include "query/jobs/jobs.h"

#include <future>
#include <thread>
#include <utility>

#include <boost/json/serialize.hpp>

#include "base/log.h"
#include "base/on_exit.h"
#include "base/text.h"
#include "store/changes.h"
#include "store/projects.h"
#include "store/pruning.h"

namespace tarn::query {
namespace {

using store::Transaction;

constexpr std::size_t kMaxJobIdBytes = 1024;
constexpr std::size_t kMaxJobErrorBytes = 8 * kKiB;
constexpr std::chrono::minutes kPruneInterval{10};
constexpr std::chrono::milliseconds kPauseForOthersJob{200};
constexpr std::string_view kJobIdCharacters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";

Status CheckJobId(std::string_view id) {
  if (!id.empty() && id.size() <= kMaxJobIdBytes &&
      id.find_first_not_of(kJobIdCharacters) == std::string_view::npos) {
    return {};
  }
  return Invalid("A job's id is up to {} letters, digits, hyphens and underscores", kMaxJobIdBytes);
}

// Without the text of the query, which may hold a secret.
Status LogJob(Transaction& tx, Timestamp now, const access::Principal& caller, std::string action,
              const store::QueryJobRecord& job) {
  return store::AppendChange(tx, {.at = now,
                                  .principal = caller.email,
                                  .project = job.project,
                                  .action = std::move(action),
                                  .resource = fmt::format("{}/jobs/{}", job.project, job.id)});
}

std::uint64_t BytesKeptBy(const Job& job) { return job.rows ? job.rows->bytes() : 0; }

}  // namespace

Jobs::Jobs(const Workspace::Parts& parts, const QueryOptions& options, std::filesystem::path folder)
    : backend_(parts.backend),
      janitor_(kPruneInterval, [this](const std::stop_token& stop) { Prune(stop); }),
      runner_(parts, options, std::move(folder)) {}

Status Jobs::RequireRightToSubmit(const access::Principal& caller, std::string_view project) const {
  return backend_.authorizer.RequireOnProject(caller, access::kJobsCreate, project);
}

Result<Job> Jobs::Submit(const access::Principal& caller, const JobRequest& request, Work work) {
  TARN_TRY(RequireRightToSubmit(caller, request.project));
  TARN_TRY(CheckJobId(request.id));
  Live live{.job = NewJob(caller, request)};
  Job& job = live.job;
  // It is live before it is stored, or a reader in between would take it for one that a crash cut.
  const Status stored = backend_.store.Write([&](Transaction& tx) -> Status {
    TARN_TRY(store::GetProject(tx, job.project));
    if (TARN_TRY(store::FindQueryJob(tx, job.project, job.id))) {
      return Fail(ErrorCode::kAlreadyExists, "Already Exists: Job {}:{}", job.project, job.id);
    }
    TARN_TRY(LogJob(tx, job.created, caller, "job.create", job));
    job.number = TARN_TRY(store::InsertQueryJob(tx, job));
    const std::scoped_lock lock(mutex_);
    live_.insert_or_assign(job.number, live);
    return {};
  });
  if (!stored) {
    const std::scoped_lock lock(mutex_);
    // The store may have given the number to another since.
    const auto found = live_.find(job.number);
    if (found != live_.end() && found->second.stop == live.stop) live_.erase(found);
    return std::unexpected(stored.error());
  }
  const Status queued = runner_.Enqueue({.caller = caller,
                                         .work = std::move(work),
                                         .timeout = request.timeout,
                                         .stop = live.stop,
                                         .started = std::bind_front(&Jobs::Start, this, job.number),
                                         .ended = std::bind_front(&Jobs::End, this, job.number)});
  if (!queued) End(job.number, queued, {});
  return Get(caller, job.project, job.id);
}

Result<Job> Jobs::Get(const access::Principal& caller, std::string_view project,
                      std::string_view id, std::chrono::milliseconds patience) {
  store::QueryJobRecord stored = TARN_TRY(Find(caller, project, id, access::kJobsGet));
  if (IsElsewhere(stored) && !stored.ended && waiting_.try_acquire()) {
    // Clients ask again at once.
    std::this_thread::sleep_for(std::min(patience, kPauseForOthersJob));
    waiting_.release();
  }
  std::unique_lock lock(mutex_);
  if (patience.count() > 0 && waiting_.try_acquire()) {
    ended_.wait_for(lock, patience, [&] {
      const auto found = live_.find(stored.number);
      return found == live_.end() || found->second.job.done();
    });
    waiting_.release();
  }
  Job job = Current(std::move(stored));
  if (!job.ShowsRowsTo(caller)) job.rows = nullptr;
  return job;
}

Result<Job> Jobs::Cancel(const access::Principal& caller, std::string_view project,
                         std::string_view id) {
  store::QueryJobRecord stored = TARN_TRY(Find(caller, project, id, access::kJobsUpdate));
  if (IsElsewhere(stored) && !stored.ended) {
    return Fail(ErrorCode::kOverloaded, "Job {} runs on another replica, which alone can cancel it",
                stored.id);
  }
  TARN_TRY(backend_.store.Write([&](Transaction& tx) {
    return LogJob(tx, backend_.clock.Now(), caller, "job.cancel", stored);
  }));
  const std::scoped_lock lock(mutex_);
  if (const auto found = live_.find(stored.number); found != live_.end()) {
    found->second.stop.request_stop();
  }
  return Job{Current(std::move(stored)), nullptr};
}

Result<std::vector<Job>> Jobs::List(const access::Principal& caller,
                                    const store::QueryJobFilter& filter) {
  if (filter.owner != caller.email) {
    TARN_TRY(backend_.authorizer.RequireOnProject(caller, access::kJobsListAll, filter.project));
  }
  auto stored = TARN_TRY(
      backend_.store.Read([&](Transaction& tx) { return store::ListQueryJobs(tx, filter); }));
  std::vector<Job> jobs;
  jobs.reserve(stored.size());
  const std::scoped_lock lock(mutex_);
  for (store::QueryJobRecord& record : stored)
    jobs.push_back({Current(std::move(record)), nullptr});
  return jobs;
}

Result<Job> Jobs::Rehearse(const access::Principal& caller, const JobRequest& request, Work work) {
  TARN_TRY(RequireRightToSubmit(caller, request.project));
  Job job = NewJob(caller, request);
  job.statistics = boost::json::serialize(TARN_TRY(RunNow(caller, std::move(work))).statistics);
  job.ended = backend_.clock.Now();
  return job;
}

Result<Product> Jobs::RunNow(const access::Principal& caller, Work work) {
  if (!waiting_.try_acquire()) {
    return Fail(ErrorCode::kOverloaded, "{} callers are waiting for queries", kMaxWaitingCallers);
  }
  const OnExit release([&] { waiting_.release(); });
  const auto outcome = std::make_shared<std::promise<Result<Product>>>();
  const auto ended = [outcome](const Status& status, Product product) {
    outcome->set_value(status.transform([&] { return std::move(product); }));
  };
  std::future<Result<Product>> result = outcome->get_future();
  TARN_TRY(runner_.Enqueue(
      {.caller = caller, .work = std::move(work), .started = [] {}, .ended = ended}));
  return result.get();
}

Job Jobs::NewJob(const access::Principal& caller, const JobRequest& request) const {
  return {{.project = request.project,
           .id = request.id,
           .owner = caller.email,
           .location = request.location,
           .created = backend_.clock.Now(),
           .configuration = boost::json::serialize(request.configuration),
           .server = backend_.store.peers().self()}};
}

Result<store::QueryJobRecord> Jobs::Find(const access::Principal& caller, std::string_view project,
                                         std::string_view id,
                                         const access::Permission& permission) {
  auto found = TARN_TRY(
      backend_.store.Read([&](Transaction& tx) { return store::FindQueryJob(tx, project, id); }));
  if (found && found->owner == caller.email) return *std::move(found);
  // Clients look for a job of their own after a failed submission, and need to be told.
  if (found || !RequireRightToSubmit(caller, project)) {
    TARN_TRY(backend_.authorizer.RequireOnProject(caller, permission, project));
  }
  if (found) return *std::move(found);
  return Fail(ErrorCode::kNotFound, "Not found: Job {}:{}", project, id);
}

Job Jobs::Current(store::QueryJobRecord stored) const {
  if (const auto found = live_.find(stored.number); found != live_.end()) return found->second.job;
  const bool elsewhere = IsElsewhere(stored);
  if (!stored.ended && !elsewhere) {
    stored.ended = stored.created;
    stored.error_reason = ReasonOf(ErrorCode::kCommitUnknown);
    stored.error_message = "The server stopped during this job, which may have changed tables";
  }
  return {std::move(stored), nullptr, elsewhere};
}

bool Jobs::IsElsewhere(const store::QueryJobRecord& job) const {
  return !job.server.empty() && job.server != backend_.store.peers().self();
}

void Jobs::Start(std::int64_t number) {
  const std::scoped_lock lock(mutex_);
  live_.at(number).job.started = backend_.clock.Now();
}

void Jobs::End(std::int64_t number, const Status& status, Product product) {
  std::unique_lock lock(mutex_);
  Job job = live_.at(number).job;
  const bool stopped = live_.at(number).stop.stop_requested();
  lock.unlock();
  job.ended = backend_.clock.Now();
  job.statistics = boost::json::serialize(product.statistics);
  if (status) {
    job.rows = std::move(product.rows);
  } else {
    const auto& [code, message] = status.error();
    job.error_reason = stopped && IsRefusal(code) ? "stopped" : ReasonOf(code);
    job.error_message = Printable(message.substr(0, kMaxJobErrorBytes));
    if (!IsRefusal(code)) LogError("job {}:{} failed: {}", job.project, job.id, job.error_message);
  }
  const Status stored =
      backend_.store.Write([&](Transaction& tx) { return store::EndQueryJob(tx, job); });
  if (!stored) LogWarning("the end of job {} is not stored: {}", job.id, stored.error().message);

  lock.lock();
  kept_bytes_ += BytesKeptBy(job);
  live_.at(number).job = std::move(job);
  kept_.push_back(number);
  ForgetOldResults();
  ended_.notify_all();
}

void Jobs::ForgetOldResults() {
  const Timestamp cutoff = backend_.clock.Now() - kResultRetention;
  while (!kept_.empty()) {
    const Job& oldest = live_.at(kept_.front()).job;
    const bool crowded =
        kept_.size() > kMaxKeptResults || (kept_bytes_ > kMaxKeptResultBytes && kept_.size() > 1);
    if (!crowded && oldest.ended > cutoff) break;
    kept_bytes_ -= BytesKeptBy(oldest);
    live_.erase(kept_.front());
    kept_.pop_front();
  }
}

void Jobs::Prune(const std::stop_token& stop) {
  {
    const std::scoped_lock lock(mutex_);
    ForgetOldResults();
  }
  const Timestamp cutoff = backend_.clock.Now() - kJobRetention;
  const Status pruned = store::PruneInSteps(backend_.store, "query jobs", stop,
                                            [&](Transaction& tx, std::int64_t limit) {
                                              return store::PruneQueryJobs(tx, cutoff, limit);
                                            });
  if (!pruned) LogWarning("old jobs stay: {}", pruned.error().message);
}

}  // namespace tarn::query
