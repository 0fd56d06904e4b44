#pragma once

#include <string>
#include <variant>

#include "cli/client/admin_client.h"
#include "cli/client/terminal.h"
#include "operations/store_place.h"

namespace tarn::cli {

struct BackUp {
  std::string file;
};
struct Restore {
  std::string file;
};
struct MoveStore {};
using StoreCommand = std::variant<BackUp, Restore, MoveStore>;

// Works on the store itself, and not through a server.
Result<Answer> RunStoreCommand(const StoreCommand& command, const ServeConfig& config);

// Has a server make it, and fetches it.
Result<Answer> Execute(const BackUp& command, AdminClient& client);

operations::StorePlace StoreOf(const ServeConfig& config);

}  // namespace tarn::cli
