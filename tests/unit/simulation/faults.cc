#include "faults.h"

namespace tarn::simulation {

Fate Faults::At(std::string_view call, std::string_view subject) {
  constexpr auto kWords =
      std::to_array<std::string_view>({"failure", "timeout", "kill", "power cut"});
  if (death_) return {.happens = false, .succeeds = false};
  const std::optional<Fault> fault = paused_ ? std::nullopt : Choose();
  if (!fault) return {};
  ++injected_[std::string(call)];
  trace_.push_back(fmt::format("  {} at call {}: {} {}", kWords.at(std::to_underlying(*fault)),
                               calls_ - 1, call, subject));
  if (fault == Fault::kKill || fault == Fault::kPowerCut) death_ = fault;
  return {.happens = fault == Fault::kTimesOut, .succeeds = false};
}

std::optional<Fault> Faults::Choose() {
  if (calls_++ == plan_.at_call) return plan_.fault;
  if (plan_.one_in != 0 && dice_.OneIn(plan_.one_in)) return dice_.Pick(kFaults);
  return std::nullopt;
}

}  // namespace tarn::simulation
