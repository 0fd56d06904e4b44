#pragma once

#include "base/result.h"
#include "cli/admin_client.h"
#include "cli/command.h"

namespace tarn::cli {

// Prints a page at a time, oldest first, since the log may be far larger than memory.
Status Execute(const ShowAudit& command, AdminClient& client, const Printer& print);

}  // namespace tarn::cli
