#include "maintenance/recorder.h"

#include "base/log.h"
#include "base/metrics.h"
#include "base/text.h"

namespace tarn::maintenance {
namespace {

constexpr std::chrono::seconds kBetweenSaves{1};
constexpr std::size_t kMaxNoteBytes = 8 * kKiB;

std::string Kept(std::string_view text) { return Printable(text.substr(0, kMaxNoteBytes)); }

}  // namespace

void Recorder::Add(std::string_view figure, std::int64_t amount) {
  figures_[std::string(figure)] += amount;
  changed_ = true;
}

void Recorder::Note(std::string note) {
  if (run_.notes.size() == kMaxNotes) {
    Add("omitted-notes", 1);
    return;
  }
  run_.notes.push_back(Kept(note));
  changed_ = true;
}

// A fault and no refusal, which a walk would take for a file that cannot be read.
Status Recorder::Proceed() {
  if (stop_.stop_requested()) return Fail(ErrorCode::kOverloaded, "It was stopped");
  if (lease_ && !lease_->IsHeld()) {
    return Fail(ErrorCode::kOverloaded, "Its server lost touch with the store");
  }
  return changed_ && Steady::now() - saved_ >= kBetweenSaves ? Save() : Status();
}

void Recorder::End(const Status& outcome) {
  run_.ended = backend_.clock.Now();
  if (!outcome) {
    run_.error = stop_.stop_requested() ? "It was stopped" : Kept(outcome.error().message);
    LogWarning("upkeep run {} ({}) failed: {}", run_.id, run_.task, run_.error);
  }
  metrics::Counter("tarn_upkeep_runs_total", "Runs of upkeep that have ended",
                   {{"task", run_.task}, {"outcome", outcome ? "done" : "failed"}})
      .Add();
  lease_.reset();
  if (const Status saved = Save(); !saved) {
    LogWarning("the end of upkeep run {} is not stored: {}", run_.id, saved.error().message);
  }
}

Status Recorder::Save() {
  for (const auto& [figure, amount] : figures_) run_.figures[figure] = std::to_string(amount);
  saved_ = Steady::now();
  changed_ = false;
  return backend_.store.Write(
      [&](store::Transaction& tx) { return store::UpdateUpkeepRun(tx, run_); });
}

}  // namespace tarn::maintenance
