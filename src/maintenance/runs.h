#pragma once

#include <condition_variable>
#include <list>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

#include "maintenance/job.h"
#include "maintenance/policies.h"
#include "maintenance/recorder.h"

namespace tarn::maintenance {

constexpr std::size_t kMaxRequestedRuns = 8;

using Run = store::UpkeepRunRecord;

struct RunRequest {
  std::string task;  // compact, expire or clean.
  bool dry_run = false;
  Properties settings;      // Over those of the policy and the table.
  bool no_writers = false;  // The caller's word, which an unsafe orphan age needs.
};

// Starts runs, one at a time for each table on all replicas, and keeps their history. Thread-safe.
class Runs {
 public:
  Runs(const Parts& parts, const Policies& policies) : parts_(parts), policies_(policies) {}
  ~Runs();

  // Returns once the run is recorded. It goes on with the caller's rights.
  Result<Run> Start(const catalog::Call& call, const catalog::EntryName& name,
                    const RunRequest& request);

  // For a policy: runs on this thread. A failure of the task itself is only recorded.
  Status RunNow(const catalog::Call& call, const catalog::EntryName& name, store::EntryId table,
                std::string_view task, const Rules& rules, const std::stop_token& stop);

  // Newest first, or only the one with `id`. A run whose server has stopped is shown as failed.
  Result<std::vector<Run>> History(const catalog::Call& call, const catalog::EntryName& name,
                                   std::optional<std::int64_t> id = std::nullopt);

  // What it has committed stays.
  Status Cancel(const catalog::Call& call, const catalog::EntryName& name, std::int64_t id);

 private:
  struct Order {
    catalog::Call call;
    catalog::EntryName name;
    Rules rules;
    Run run;
    std::stop_source stop;
  };

  struct Thread {
    bool done = false;
    std::jthread thread;
  };

  Status Record(Order& order);
  void Carry(const Order& order);
  Status InTurn(const Order& order, Recorder& recorder);
  std::set<std::int64_t> LiveIds();

  const Parts& parts_;
  const Policies& policies_;
  std::mutex mutex_;
  std::condition_variable_any freed_;
  std::map<std::int64_t, std::stop_source> live_;
  std::set<store::EntryId> busy_;
  std::list<Thread> threads_;
};

}  // namespace tarn::maintenance
