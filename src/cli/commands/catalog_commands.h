#pragma once

#include <string>

#include "cli/client/admin_client.h"
#include "cli/client/terminal.h"

// The commands on projects and their catalogs.
namespace tarn::cli {

// A new catalog, or the default catalog of a new project. Locations are as typed.
struct CatalogOptions {
  std::optional<std::string> warehouse;
  std::vector<std::string> allowed_locations;
  bool case_insensitive = false;
  std::vector<std::string> storage;  // Each KEY=VALUE or KEY=@FILE.
};

struct CreateProject {
  std::string id;
  CatalogOptions options;
};
struct ListProjects {};
struct DeleteProject {
  std::string id;
};

// From here on, leaving out the project means the server's default one.
struct CreateCatalog {
  std::optional<std::string> project;
  std::string name;
  CatalogOptions options;
};
struct ListCatalogs {
  std::optional<std::string> project;
};
struct UpdateCatalog {
  std::optional<std::string> project;
  std::string name;
  std::vector<std::string> storage;
};
struct DeleteCatalog {
  std::optional<std::string> project;
  std::string name;
};

Result<Answer> Execute(const CreateProject& command, AdminClient& client);
Result<Answer> Execute(const ListProjects& command, AdminClient& client);
Result<Answer> Execute(const DeleteProject& command, AdminClient& client);
Result<Answer> Execute(const CreateCatalog& command, AdminClient& client);
Result<Answer> Execute(const ListCatalogs& command, AdminClient& client);
Result<Answer> Execute(const UpdateCatalog& command, AdminClient& client);
Result<Answer> Execute(const DeleteCatalog& command, AdminClient& client);

}  // namespace tarn::cli
