#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cli/settings.h"

namespace tarn::cli {

// A new catalog, or the default catalog of a new project. Locations are as typed.
struct CatalogOptions {
  std::optional<std::string> warehouse;
  std::vector<std::string> allowed_locations;
  bool case_insensitive = false;
};

struct IssueToken {
  std::optional<std::string> subject;
};
struct CreateProject {
  std::string id;
  CatalogOptions options;
};
struct ListProjects {
  bool json = false;
};
struct DeleteProject {
  std::string id;
};

// Without a project, these mean the server's default one.
struct CreateCatalog {
  std::optional<std::string> project;
  std::string name;
  CatalogOptions options;
};
struct ListCatalogs {
  std::optional<std::string> project;
  bool json = false;
};
struct DeleteCatalog {
  std::optional<std::string> project;
  std::string name;
};

// What a running server is asked to do.
using AdminCommand = std::variant<IssueToken, CreateProject, ListProjects, DeleteProject,
                                  CreateCatalog, ListCatalogs, DeleteCatalog>;

struct ServeCommand {};

// Help, or the version.
struct ShowText {
  std::string text;
};

struct Invocation {
  std::variant<ShowText, ServeCommand, AdminCommand> command;
  GivenSettings flags;
};

}  // namespace tarn::cli
