#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine.h"
#include "interception.h"
#include "server.h"
#include "support/fake_clock.h"
#include "support/files.h"

namespace tarn::simulation {

struct Options {
  std::uint64_t seed = 0;
  FaultPlan faults;
  IgnoredSyncs ignored = IgnoredSyncs::kNone;
};

// A machine, a server on it, an engine, and a model that judges what the engine is told. Equal
// options and equal calls give an equal run. Any method may throw a Violation.
class Simulation {
 public:
  explicit Simulation(const Options& options);
  ~Simulation();

  // Starts the server, with an empty namespace.
  void Begin();

  // Sends the request, again if no clear answer comes, and restarts the server if it dies.
  void Send(Request request);

  // Queues commits to one table, of which all but the first then run as one batch.
  void SendTogether(const std::string& table, const std::vector<Request>& requests);

  // A copy of an earlier request arrives late. It must get no other answer, and change nothing.
  void DeliverLateCopy();

  // Empty if it has never been loaded. A stale one may be out of date.
  std::optional<Sight> Load(const std::string& table);
  std::optional<Sight> Stale(const std::string& table) const;

  // Cuts the power if a fault has come since the last call: later syncs would hide its harm.
  void CutPowerAfterAFault();

  // Compares the catalog with the model, and looks for every file.
  void Check();

  // Without a cause, the server stops in good order. Checks what it finds.
  void Restart(std::optional<Fault> cause);

  Dice& dice() { return dice_; }
  Engine& engine() { return engine_; }
  const Faults& faults() const { return faults_; }
  const std::vector<std::string>& trace() const { return trace_; }

 private:
  enum class Answer : std::uint8_t { kSuccess, kRefusal, kNoChange, kUnknown };

  catalog::Call CallFor(const Request& request) const;
  Answer Hear(const Request& request, const Status& status, bool lost);
  void Judge(const Request& request, Answer answer);
  void CutPower();
  void Recover();
  World Look();

  std::vector<std::string> trace_;
  Dice dice_;
  const FaultPlan plan_;
  const std::size_t cache_bytes_;
  TempDir folder_;
  FakeClock clock_;
  Disk disk_{folder_.path()};
  Lake lake_{disk_};
  Faults faults_;
  Interception interception_;
  Engine engine_;
  Model model_;
  std::map<std::string, int> followed_up_;
  std::map<std::string, catalog::EntryPtr> loaded_;
  std::vector<std::pair<Request, Answer>> repeatable_;
  std::optional<Server> server_;
};

}  // namespace tarn::simulation
