#pragma once

#include <optional>
#include <string>

#include "cli/client/admin_client.h"
#include "cli/client/terminal.h"

// The commands on service accounts and their keys.
namespace tarn::cli {

struct CreateAccount {
  std::optional<std::string> project;
  std::string name;
};
struct ListAccounts {
  std::optional<std::string> project;
};
struct CreateSecret {
  std::string email;
};
struct ListKeys {
  std::string email;
};
struct ChangeAccount {
  std::string verb;  // enable, disable or delete.
  std::string email;
  std::optional<std::string> key;  // To change that, and not the account.
};

Result<Answer> Execute(const CreateAccount& command, AdminClient& client);
Result<Answer> Execute(const ListAccounts& command, AdminClient& client);
Result<Answer> Execute(const CreateSecret& command, AdminClient& client);
Result<Answer> Execute(const ListKeys& command, AdminClient& client);
Result<Answer> Execute(const ChangeAccount& command, AdminClient& client);

}  // namespace tarn::cli
