#pragma once

#include <string>

#include "base/result.h"
#include "cli/admin_client.h"
#include "cli/command.h"

namespace tarn::cli {

// Prints a line for each thing as it goes. What cannot be imported does not stop the rest, but
// makes the whole a failure.
Status Execute(const Import& command, AdminClient& client, const Printer& print);

Result<std::string> Execute(const ListImported& command, AdminClient& client);
Result<std::string> Execute(const HandOver& command, AdminClient& client);

}  // namespace tarn::cli
