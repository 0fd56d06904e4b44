#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "dice.h"

namespace tarn::simulation {

enum class Fault : std::uint8_t {
  kFails,     // Without effect.
  kTimesOut,  // Takes effect, and reports a failure. A write takes half of its bytes.
  kKill,      // The process ends before the call. The kernel keeps what it was given.
  kPowerCut,  // So does the machine.
};
constexpr std::array kFaults = {Fault::kFails, Fault::kTimesOut, Fault::kKill, Fault::kPowerCut};

struct FaultPlan {
  std::uint64_t one_in = 0;  // If not zero, the odds of a fault at each call.
  std::optional<std::size_t> at_call;
  Fault fault = Fault::kFails;  // The one for `at_call`.
};

// What becomes of one call to the disk, the store or the object store.
struct Fate {
  bool happens = true;
  bool succeeds = true;
};

// Decides every call's fate. The simulation lets only one thread run at a time.
class Faults {
 public:
  Faults(FaultPlan plan, Dice dice, std::vector<std::string>& trace)
      : plan_(plan), dice_(dice), trace_(trace) {}

  Fate At(std::string_view call, std::string_view subject = "");

  // Runs `work` with no faults, and without counting its calls.
  template <class Work>
  void Without(const Work& work) {
    const bool outer = std::exchange(paused_, true);
    work();
    paused_ = outer;
  }

  // A dead process cannot be stopped from inside, so until Revive its calls fail without effect.
  void Die(Fault cause) { death_ = cause; }
  std::optional<Fault> death() const { return death_; }
  void Revive() { death_.reset(); }

  std::size_t calls() const { return calls_; }

  // How many faults each kind of call has met.
  const std::map<std::string, int>& injected() const { return injected_; }

 private:
  std::optional<Fault> Choose();

  const FaultPlan plan_;
  Dice dice_;
  std::vector<std::string>& trace_;
  bool paused_ = false;
  std::optional<Fault> death_;
  std::size_t calls_ = 0;
  std::map<std::string, int> injected_;
};

}  // namespace tarn::simulation
