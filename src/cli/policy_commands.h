#pragma once

#include <string>

#include "base/result.h"
#include "cli/admin_client.h"
#include "cli/command.h"

// The commands on policies, and on the groups that they name. Each returns the text to print.
namespace tarn::cli {

Result<std::string> Execute(const GrantRole& command, AdminClient& client);
Result<std::string> Execute(const RevokeRole& command, AdminClient& client);
Result<std::string> Execute(const ShowPolicy& command, AdminClient& client);
Result<std::string> Execute(const AddToGroup& command, AdminClient& client);
Result<std::string> Execute(const RemoveFromGroup& command, AdminClient& client);
Result<std::string> Execute(const ListGroups& command, AdminClient& client);

}  // namespace tarn::cli
