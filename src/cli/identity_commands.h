#pragma once

#include <string>

#include "base/result.h"
#include "cli/admin_client.h"
#include "cli/command.h"

// The commands on tokens and service accounts. Each returns the text to print.
namespace tarn::cli {

Result<std::string> Execute(const IssueToken& command, AdminClient& client);
Result<std::string> Execute(const RotateKey& command, AdminClient& client);
Result<std::string> Execute(const CreateAccount& command, AdminClient& client);
Result<std::string> Execute(const CreateSecret& command, AdminClient& client);

}  // namespace tarn::cli
