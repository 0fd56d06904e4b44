#pragma once

#include <cstdint>

#include "cli/client/admin_paths.h"
#include "cli/client/terminal.h"

// The commands that describe one namespace, table or view.
namespace tarn::cli {

struct Show {
  PolicyTarget target;
};

struct ShowHistory {
  PolicyTarget target;
  std::int64_t limit = 20;
};

Result<Answer> Execute(const Show& command, AdminClient& client);
Result<Answer> Execute(const ShowHistory& command, AdminClient& client);

}  // namespace tarn::cli
