#pragma once

#include <string>

#include "base/result.h"
#include "cli/command.h"
#include "cli/data_dir.h"

namespace tarn::cli {

// Has the server carry out `command`, through its admin API. Returns the text to print.
Result<std::string> RunAdminCommand(const AdminCommand& command, const ServerInfo& server);

}  // namespace tarn::cli
