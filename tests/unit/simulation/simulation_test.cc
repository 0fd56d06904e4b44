#include "simulation.h"

#include <cstdlib>
#include <ranges>

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "base/text.h"

namespace tarn::simulation {
namespace {

using catalog::Files;
using Home = Engine::Home;
using Workload = void (*)(Simulation&);

struct Report {
  std::string violation;
  std::string trace;
  std::size_t calls = 0;
  std::map<std::string, int> injected;
};

// Every run ends with a power cut.
Report Simulate(const Options& options, Workload workload) {
  Report report;
  Simulation simulation(options);
  try {
    simulation.Begin();
    workload(simulation);
    report.calls = simulation.faults().calls();
    simulation.Restart(Fault::kPowerCut);
  } catch (const Violation& violation) {
    report.violation = violation.what();
  }
  report.trace = fmt::to_string(fmt::join(simulation.trace(), "\n"));
  report.injected = simulation.faults().injected();
  return report;
}

void AppendTo(Simulation& run, const std::set<std::string>& names, bool stale = false) {
  std::vector<Sight> tables;
  for (const std::string& name : names) {
    if (auto sight = stale ? run.Stale(name) : run.Load(name)) tables.push_back(*std::move(sight));
  }
  if (!tables.empty()) run.Send(run.engine().Append(tables));
}

void RandomStep(Simulation& run) {
  constexpr std::array kNames = {"a", "b", "c", "d"};
  Dice& dice = run.dice();
  Engine& engine = run.engine();
  const std::string name = dice.Pick(kNames);
  const std::string other = dice.Pick(kNames);
  const std::string third = dice.Pick(kNames);
  const std::vector<std::pair<int, std::function<void()>>> steps = {
      {3, [&] { run.Send(engine.Create(name, Home::kDisk)); }},
      {2, [&] { run.Send(engine.Create(name, Home::kObjectStore)); }},
      {1, [&] { run.Send(engine.RegisterNew(name)); }},
      {2,
       [&] {
         if (auto seen = run.Load(name)) run.Send(engine.RegisterCopy(*seen, other));
       }},
      {6, [&] { AppendTo(run, {name}); }},
      {5, [&] { AppendTo(run, {name, other, third}, /*stale=*/dice.OneIn(4)); }},
      {2, [&] { run.Send(engine.Mark(name)); }},
      {2,
       [&] { run.SendTogether(name, {engine.Mark(name), engine.Mark(name), engine.Mark(name)}); }},
      {2, [&] { run.Send(engine.Rename(name, other)); }},
      {3, [&] { run.Send(engine.Drop(name, dice.OneIn(4) ? Files::kKeep : Files::kPurge)); }},
      {3, [&] { run.DeliverLateCopy(); }},
      {2, [&] { run.Check(); }},
      {1, [&] { run.Restart(std::nullopt); }},
      {2, [&] { run.Restart(dice.OneIn(2) ? Fault::kKill : Fault::kPowerCut); }}};
  std::vector<std::size_t> urn;
  for (std::size_t i = 0; i < steps.size(); ++i) urn.insert(urn.end(), steps[i].first, i);
  steps[dice.Pick(urn)].second();
  if (dice.OneIn(4)) run.CutPowerAfterAFault();
}

Report SimulateSeed(std::uint64_t seed, IgnoredSyncs ignored = IgnoredSyncs::kNone) {
  constexpr std::array<std::uint64_t, 4> kOdds = {30, 60, 120, 500};
  const FaultPlan faults{.one_in = kOdds.at(seed % kOdds.size())};
  return Simulate({.seed = seed, .faults = faults, .ignored = ignored}, [](Simulation& run) {
    for (int step = 0; step < 60; ++step) RandomStep(run);
  });
}

TEST(Simulation, RandomFaultsBreakNoGuarantee) {
  const char* chosen = std::getenv("TARN_SIMULATION_SEEDS");
  const std::vector<std::string_view> ends = Split(chosen != nullptr ? chosen : "0-39", '-');
  const auto first = ParseInteger<std::uint64_t>(ends.front());
  const auto last = ParseInteger<std::uint64_t>(ends.back());
  ASSERT_TRUE(first && last && first <= last) << "Give one seed, or a range such as 0-99";
  std::map<std::string, int> injected;
  for (std::uint64_t seed = *first; seed <= *last; ++seed) {
    const Report report = SimulateSeed(seed);
    ASSERT_EQ(report.violation, "") << report.trace << "\nReplay it: ./run simulate " << seed;
    for (const auto& [call, count] : report.injected) injected[call] += count;
  }
  fmt::println("Faults injected: {}", injected);
}

TEST(Simulation, ASeedRepeatsItsRun) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    EXPECT_EQ(SimulateSeed(seed).trace, SimulateSeed(seed).trace);
  }
}

void EachKindOfRequest(Simulation& run) {
  Engine& engine = run.engine();
  const std::vector<std::function<void()>> steps = {
      [&] { run.Send(engine.Create("a", Home::kDisk)); },
      [&] { run.Send(engine.Create("b", Home::kObjectStore)); },
      [&] { AppendTo(run, {"a", "b"}); },
      [&] { AppendTo(run, {"a"}); },
      [&] { run.Send(engine.RegisterNew("c")); },
      [&] { run.Send(engine.Drop("b", Files::kPurge)); },
      [&] { run.Send(engine.Drop("a", Files::kPurge)); }};
  for (const auto& step : steps) {
    step();
    run.CutPowerAfterAFault();
  }
}

void RestartAndCommit(Simulation& run) {
  run.Restart(std::nullopt);
  run.Send(run.engine().Create("a", Home::kDisk));
}

// One run for each call that the workload makes, with the fault at that call. Returns their kinds.
std::set<std::string> Sweep(Fault fault, Workload workload) {
  std::set<std::string> kinds;
  const std::size_t calls = Simulate({}, workload).calls;
  for (std::size_t call = 0; call < calls && !testing::Test::HasFailure(); ++call) {
    const Report report = Simulate({.faults = {.at_call = call, .fault = fault}}, workload);
    EXPECT_EQ(report.violation, "") << report.trace;
    EXPECT_THAT(report.injected, testing::SizeIs(1)) << "Call " << call << " was never made";
    kinds.insert_range(std::views::keys(report.injected));
  }
  return kinds;
}

class OneFault : public testing::TestWithParam<Fault> {};

TEST_P(OneFault, AtEachCallOfEachKindOfRequest) {
  EXPECT_THAT(
      Sweep(GetParam(), &EachKindOfRequest),
      testing::IsSupersetOf({"make folder", "create", "write", "sync file", "sync folder", "read",
                             "unlink", "begin", "commit", "sqlite write", "sqlite sync file",
                             "put object", "get object", "head object", "delete object"}));
}

TEST_P(OneFault, AtEachCallOfAStopAndAStart) {
  EXPECT_THAT(Sweep(GetParam(), &RestartAndCommit),
              testing::IsSupersetOf({"sqlite sync folder", "sqlite truncate", "sqlite unlink"}));
}

INSTANTIATE_TEST_SUITE_P(Simulation, OneFault, testing::ValuesIn(kFaults));

class RemovedSync : public testing::TestWithParam<IgnoredSyncs> {};

TEST_P(RemovedSync, IsCaughtAndItsSeedReplaysTheFailure) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const Report report = SimulateSeed(seed, GetParam());
    if (report.violation.empty()) continue;
    EXPECT_EQ(SimulateSeed(seed, GetParam()).trace, report.trace);
    EXPECT_EQ(SimulateSeed(seed).violation, "");
    return;
  }
  FAIL() << "No seed noticed";
}

INSTANTIATE_TEST_SUITE_P(Simulation, RemovedSync,
                         testing::Values(IgnoredSyncs::kOfFiles, IgnoredSyncs::kOfFolders,
                                         IgnoredSyncs::kOfTheStore));

}  // namespace
}  // namespace tarn::simulation
