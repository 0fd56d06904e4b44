#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

namespace tarn::simulation {

// Each number is that of the request which left it.
struct Table {
  int creator = 0;
  std::vector<std::int64_t> snapshots;  // Of the main branch, oldest first.
  std::set<int> marks;                  // Properties.

  auto operator<=>(const Table&) const = default;
};

using World = std::map<std::string, Table>;

// What a request does to a world, or false if that world refuses it.
using Effect = std::function<bool(World&)>;

// A broken guarantee.
struct Violation : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The worlds that all answers so far leave possible. Throws a Violation when none is left.
class Model {
 public:
  void Acknowledged(const Effect& effect);
  void InDoubt(const Effect& effect);

  // Checks that there can have been a reason.
  void Refused(const Effect& effect) const;

  // A commit in doubt may still come to light when the store recovers, so a sight settles nothing.
  void Seen(const World& world) const;
  void SeenAfterRecovery(const World& world);

 private:
  std::set<World> After(const Effect& effect) const;

  std::set<World> worlds_{World()};
};

}  // namespace tarn::simulation
