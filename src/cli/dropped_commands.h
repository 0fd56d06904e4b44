#pragma once

#include <string>

#include "cli/admin_client.h"
#include "cli/command.h"

namespace tarn::cli {

Result<std::string> Execute(const ListDropped& command, AdminClient& client);
Result<std::string> Execute(const RestoreDropped& command, AdminClient& client);
Status Execute(const ForgetDropped& command, AdminClient& client, const Printer& print);

}  // namespace tarn::cli
