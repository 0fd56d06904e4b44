#pragma once

#include <string>

#include "base/result.h"
#include "cli/admin_client.h"
#include "cli/command.h"

// The commands on projects and their catalogs. Each returns the text to print.
namespace tarn::cli {

Result<std::string> Execute(const CreateProject& command, AdminClient& client);
Result<std::string> Execute(const ListProjects& command, AdminClient& client);
Result<std::string> Execute(const DeleteProject& command, AdminClient& client);
Result<std::string> Execute(const CreateCatalog& command, AdminClient& client);
Result<std::string> Execute(const ListCatalogs& command, AdminClient& client);
Result<std::string> Execute(const UpdateCatalog& command, AdminClient& client);
Result<std::string> Execute(const DeleteCatalog& command, AdminClient& client);

}  // namespace tarn::cli
