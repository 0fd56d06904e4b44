#pragma once

#include "cli/client/admin_client.h"
#include "cli/client/admin_paths.h"
#include "cli/client/terminal.h"

namespace tarn::cli {

// Submits a batch that calls Iceberg's own procedures, and waits for its end.
Status CompactWithSpark(const PolicyTarget& table, AdminClient& client, Terminal& terminal);

}  // namespace tarn::cli
