#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "cli/client/admin_client.h"
#include "cli/client/terminal.h"

// The commands on tokens and sign-in links.
namespace tarn::cli {

struct IssueToken {
  std::optional<std::string> subject;
  std::optional<std::chrono::seconds> lifetime;
};
struct RotateKey {
  bool revoke = false;
};
struct OpenConsole {
  std::optional<std::string> subject;
};

Result<Answer> Execute(const IssueToken& command, AdminClient& client);
Result<Answer> Execute(const RotateKey& command, AdminClient& client);
Result<Answer> Execute(const OpenConsole& command, AdminClient& client);

}  // namespace tarn::cli
