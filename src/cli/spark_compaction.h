#pragma once

#include "cli/admin_client.h"
#include "cli/command.h"

namespace tarn::cli {

// Submits a batch that calls Iceberg's own procedures, and waits for its end.
Status CompactWithSpark(const PolicyTarget& table, AdminClient& client, const Printer& print);

}  // namespace tarn::cli
