#pragma once

#include <string>

#include "cli/admin_client.h"
#include "cli/command.h"

namespace tarn::cli {

// Returns when the run has ended, and prints how far it has come meanwhile.
Status Execute(const RunUpkeep& command, AdminClient& client, const Printer& print);

Result<std::string> Execute(const ShowHealth& command, AdminClient& client);
Result<std::string> Execute(const ListUpkeepRuns& command, AdminClient& client);
Result<std::string> Execute(const CancelUpkeep& command, AdminClient& client);
Result<std::string> Execute(const RollBackTable& command, AdminClient& client);
Result<std::string> Execute(const SetUpkeepPolicy& command, AdminClient& client);
Result<std::string> Execute(const ShowUpkeepPolicy& command, AdminClient& client);

}  // namespace tarn::cli
