#pragma once

#include "cli/client/admin_client.h"
#include "cli/client/terminal.h"

namespace tarn::cli {

struct ShowAudit {
  std::optional<std::string> project;  // Here, all of them if left out.
  std::string after = "0";
};

// Prints a page at a time, oldest first, since the log may be far larger than memory.
Status Execute(const ShowAudit& command, AdminClient& client, Terminal& terminal);

}  // namespace tarn::cli
