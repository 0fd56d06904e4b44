#pragma once

#include <string>

#include "cli/client/admin_client.h"
#include "cli/client/admin_paths.h"
#include "cli/client/terminal.h"

namespace tarn::cli {

struct ListDropped {
  CatalogChoice catalog;
};
struct DroppedChoice {
  CatalogChoice catalog;
  std::string name;
  std::optional<std::int64_t> id;
};
struct RestoreDropped : DroppedChoice {
  std::string as;
};
struct ForgetDropped : DroppedChoice {
  bool all = false;
};

Result<Answer> Execute(const ListDropped& command, AdminClient& client);
Result<Answer> Execute(const RestoreDropped& command, AdminClient& client);
Status Execute(const ForgetDropped& command, AdminClient& client, Terminal& terminal);

}  // namespace tarn::cli
