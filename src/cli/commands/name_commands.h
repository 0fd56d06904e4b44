#pragma once

#include <optional>
#include <string>

#include "cli/client/admin_paths.h"
#include "cli/client/terminal.h"

// The commands that make, find, rename and drop namespaces, tables and views.
namespace tarn::cli {

struct CreateNamespace {
  PolicyTarget target;
  std::optional<std::string> location;
};

// All that is beneath a namespace, or without a name in the catalog.
struct ListNames {
  PolicyTarget target;
  std::string kind;
};

struct SearchNames {
  CatalogChoice catalog;
  std::string text;
};

struct RenameEntry {
  PolicyTarget target;
  std::string to;
};

struct Drop {
  PolicyTarget target;
  bool purge = false;
};

// For a shell: the names of that kind, and the namespaces, that could finish `typed`.
struct CompleteName {
  CatalogChoice catalog;
  std::string kind;
  std::string typed;
};

Result<Answer> Execute(const CreateNamespace& command, AdminClient& client);
Result<Answer> Execute(const ListNames& command, AdminClient& client);
Status Execute(const SearchNames& command, AdminClient& client, Terminal& terminal);
Result<Answer> Execute(const RenameEntry& command, AdminClient& client);
Result<Answer> Execute(const Drop& command, AdminClient& client);
Result<Answer> Execute(const CompleteName& command, AdminClient& client);

}  // namespace tarn::cli
