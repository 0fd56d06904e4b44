#pragma once

#include "cli/client/admin_client.h"
#include "cli/client/terminal.h"

// Each of these replaces the process with another program, and returns only if it cannot.
namespace tarn::cli {

struct OpenClusterShell {
  std::optional<std::string> project;
  std::string region;  // Empty for whichever has a cluster of that name.
  std::string name;
  std::vector<std::string> words;  // A program and its arguments; none for a prompt.
};

struct InstallCommand {
  std::vector<std::string> parts;
};

Status Execute(const OpenClusterShell& command, AdminClient& client, Terminal& terminal);

Error InstallRuntime(const InstallCommand& command, const std::filesystem::path& runtime);

}  // namespace tarn::cli
