#pragma once

#include <filesystem>
#include <string>

#include "cli/client/server_choice.h"

namespace tarn::cli {

struct EnvCommand {
  std::optional<std::string> subject;  // An address, or an account's name in the default project.
  std::vector<std::string> direct;
  std::optional<std::string> url;
  std::optional<std::string> out;
};

// Checks what was typed, adds what TARN_DIRECT says, and makes the folder's path absolute.
Result<EnvCommand> CompleteEnvCommand(EnvCommand command);

// Writes the files that clients need in order to use the server, and
// returns the text to print. Any number may run at once, also while clients use those files.
Result<std::string> RunEnvCommand(const EnvCommand& command, const ServerChoice& server);

}  // namespace tarn::cli
