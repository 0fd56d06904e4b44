#pragma once

#include <optional>
#include <string>

#include "cli/client/admin_client.h"
#include "cli/client/terminal.h"

namespace tarn::cli {

struct FillDemo {
  std::optional<std::string> project;
  std::string space = "sales";
};

// Makes a small lake of made-up sales in a new namespace, through SQL, and shows a query of it.
Status Execute(const FillDemo& command, AdminClient& client, Terminal& terminal);

}  // namespace tarn::cli
