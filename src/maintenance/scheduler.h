#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <vector>

#include "base/background_task.h"
#include "maintenance/policies.h"
#include "maintenance/runs.h"

namespace tarn::maintenance {

// Goes round the tables that a policy covers, on one replica, and runs what their health calls for.
// It does one thing at a time, for at most a quarter of the time.
class Scheduler {
 public:
  Scheduler(const Parts& parts, const Policies& policies, Runs& runs);

 private:
  struct LastLook {
    std::int64_t version = -1;
    Timestamp at;
  };

  struct Candidate {
    store::TableStanding table;
    catalog::Call call;
    catalog::EntryName name;
  };

  Status Tick(const std::stop_token& stop);
  Result<std::vector<Candidate>> NextCandidates(store::Transaction& tx);
  bool IsDue(const store::EntryRecord& table, Duration interval) const;
  Status Look(const Candidate& candidate, const std::stop_token& stop);
  Result<bool> WantsCleaning(const Candidate& candidate, const catalog::Entry& entry,
                             const Rules& rules) const;
  void GiveWay(const Candidate& candidate, const std::stop_token& stop) const;

  const Parts& parts_;
  const Policies& policies_;
  Runs& runs_;
  std::unique_ptr<store::Lease> lease_;
  store::EntryId after_{};
  std::map<store::EntryId, LastLook> looks_;
  BackgroundTask task_;  // Last, since its thread uses the rest.
};

}  // namespace tarn::maintenance
