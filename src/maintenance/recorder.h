#pragma once

#include <chrono>
#include <map>
#include <memory>

#include "maintenance/job.h"
#include "store/upkeep_runs.h"

namespace tarn::maintenance {

constexpr std::size_t kMaxNotes = 100;

// Keeps a run's row in the store up to date. For one thread.
class Recorder final : public Progress {
 public:
  Recorder(const catalog::Backend& backend, store::UpkeepRunRecord run, std::stop_token stop)
      : backend_(backend), run_(std::move(run)), stop_(std::move(stop)) {}

  void Add(std::string_view figure, std::int64_t amount) override;
  void Note(std::string note) override;
  Status Proceed() override;

  // The run may go on only while this is held.
  void Hold(std::unique_ptr<store::Lease> lease) { lease_ = std::move(lease); }

  void End(const Status& outcome);

 private:
  using Steady = std::chrono::steady_clock;

  Status Save();

  const catalog::Backend& backend_;
  store::UpkeepRunRecord run_;
  const std::stop_token stop_;
  std::unique_ptr<store::Lease> lease_;
  std::map<std::string, std::int64_t, std::less<>> figures_;
  Steady::time_point saved_;
  bool changed_ = false;
};

}  // namespace tarn::maintenance
