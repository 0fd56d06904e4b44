#pragma once

#include <string>

#include "cli/client/admin_client.h"
#include "cli/client/terminal.h"
#include "cli/importing/import_options.h"

namespace tarn::cli {

struct ListImported {
  CatalogChoice target;
};
struct HandOver {
  CatalogChoice target;
  std::vector<std::string> names;
  bool all = false;
};

// Prints a line for each thing as it goes. What cannot be imported does not stop the rest, but
// makes the whole a failure.
Status Execute(const Import& command, AdminClient& client, Terminal& terminal);

Result<Answer> Execute(const ListImported& command, AdminClient& client);
Result<Answer> Execute(const HandOver& command, AdminClient& client);

}  // namespace tarn::cli
