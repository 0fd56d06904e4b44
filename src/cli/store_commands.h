#pragma once

#include <string>

#include "cli/command.h"

namespace tarn::cli {

// Works on the store itself, and not through a server. Returns what to print.
Result<std::string> RunStoreCommand(const StoreCommand& command, const ServeConfig& config);

}  // namespace tarn::cli
