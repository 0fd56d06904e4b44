#pragma once

#include <string>

#include "cli/client/admin_client.h"
#include "cli/client/admin_paths.h"
#include "cli/client/terminal.h"

// The commands on policies, and on the groups that they name.
namespace tarn::cli {

// Roles and members are as typed.
struct RoleChange {
  std::string role;
  std::string member;
  PolicyTarget target;
};
struct GrantRole : RoleChange {};
struct RevokeRole : RoleChange {};
struct ShowPolicy {
  PolicyTarget target;
};

struct Membership {
  std::string group;
  std::string member;
};
struct AddToGroup : Membership {};
struct RemoveFromGroup : Membership {};
struct ListGroups {};
struct ListRoles {
  std::optional<std::string> project;
};

Result<Answer> Execute(const GrantRole& command, AdminClient& client);
Result<Answer> Execute(const RevokeRole& command, AdminClient& client);
Result<Answer> Execute(const ShowPolicy& command, AdminClient& client);
Result<Answer> Execute(const AddToGroup& command, AdminClient& client);
Result<Answer> Execute(const RemoveFromGroup& command, AdminClient& client);
Result<Answer> Execute(const ListGroups& command, AdminClient& client);
Result<Answer> Execute(const ListRoles& command, AdminClient& client);

}  // namespace tarn::cli
