#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "base/clock.h"
#include "cli/client/admin_client.h"
#include "cli/client/admin_paths.h"
#include "cli/client/terminal.h"

namespace tarn::cli {

// By the keys that the server knows.
using UpkeepSettings = std::map<std::string, std::int64_t>;

struct RunUpkeep {
  PolicyTarget table;
  std::string task;
  UpkeepSettings settings;
  bool dry_run = false;
  bool no_writers = false;
  bool spark = false;
};
struct ShowHealth {
  PolicyTarget table;
};
struct ListUpkeepRuns {
  PolicyTarget table;
};
struct CancelUpkeep {
  PolicyTarget table;
};
struct RollBackTable {
  PolicyTarget table;
  std::optional<std::int64_t> snapshot;
  std::optional<Timestamp> time;
};
struct SetUpkeepPolicy {
  PolicyTarget target;
  std::string state;
  UpkeepSettings settings;
};
struct ShowUpkeepPolicy {
  PolicyTarget target;
};

// Returns when the run has ended, and prints how far it has come meanwhile.
Status Execute(const RunUpkeep& command, AdminClient& client, Terminal& terminal);

Result<Answer> Execute(const ShowHealth& command, AdminClient& client);
Result<Answer> Execute(const ListUpkeepRuns& command, AdminClient& client);
Result<Answer> Execute(const CancelUpkeep& command, AdminClient& client);
Result<Answer> Execute(const RollBackTable& command, AdminClient& client);
Result<Answer> Execute(const SetUpkeepPolicy& command, AdminClient& client);
Result<Answer> Execute(const ShowUpkeepPolicy& command, AdminClient& client);

}  // namespace tarn::cli
