#include "cli/commands/account_commands.h"
#include "cli/commands/audit_command.h"
#include "cli/commands/identity_commands.h"
#include "cli/commands/policy_commands.h"
#include "cli/grammar/grammar.h"
#include "cli/settings/access_values.h"

namespace tarn::cli {
namespace {

void AddMemberArgument(CLI::App& command, std::string& member) {
  AddArgument(command, "member", member, "An address, or a member such as group:analysts");
}

void AddRoleArguments(CLI::App& command, RoleChange& change) {
  AddArgument(command, "role", change.role, "A role, such as bigquery.dataViewer");
  AddMemberArgument(command, change.member);
  AddTargetOptions(command, change.target);
}

void AddMembershipArguments(CLI::App& command, Membership& membership) {
  AddArgument(command, "group", membership.group, "The group's name");
  AddMemberArgument(command, membership.member);
}

void AddTokenCommands(Grammar& grammar) {
  auto [token_app, token] = grammar.AddAdmin<IssueToken>(grammar.root(), "token", "Print a token");
  AddOption(token_app, "--as", token.subject, "EMAIL",
            "Whose token; the administrator's by default");
  token_app.add_option("--lifetime")
      ->description("How long it is good for; the server's --token-lifetime by default")
      ->type_name("DURATION")
      ->each([&token](const std::string& text) {
        const auto lifetime = ParseTokenLifetime(text);
        if (!lifetime) throw CLI::ValidationError(lifetime.error().message);
        token.lifetime = *lifetime;
      });

  auto [rotate_app, rotate] =
      grammar.AddAdmin<RotateKey>(grammar.root(), "rotate-key", "Sign tokens with a new key");
  rotate_app.add_flag("--revoke", rotate.revoke, "Refuse every token issued so far");
  grammar.AskFirst(rotate_app, Unattended::kProceed,
                   [&rotate] { return rotate.revoke ? "Refuse every token issued so far" : ""; });
}

void AddAccountCommands(Grammar& grammar) {
  CLI::App& group = grammar.AddGroup("account", "Manage service accounts and their keys");

  auto [create_app, create] =
      grammar.AddAdmin<CreateAccount>(group, "create", "Create an account, and print its address");
  AddArgument(create_app, "name", create.name, "The part of its address before the @");
  AddProjectOption(create_app, create.project);

  auto [secret_app, secret] = grammar.AddAdmin<CreateSecret>(
      group, "secret", "Print a new CLIENT_ID:SECRET for an account");
  AddArgument(secret_app, "email", secret.email, "The account's address");

  auto [list_app, list] = grammar.AddAdmin<ListAccounts>(group, "list", "List the accounts");
  AddProjectOption(list_app, list.project);

  auto [keys_app, keys] = grammar.AddAdmin<ListKeys>(group, "keys", "List its keys and secrets");
  AddArgument(keys_app, "email", keys.email, "The account's address");

  for (const auto& [verb, help] : {std::pair{"disable", "Refuse it, or one of its keys, for now"},
                                   std::pair{"enable", "Accept it, or one of its keys, again"},
                                   std::pair{"delete", "Delete it, or one of its keys"}}) {
    auto [app, change] = grammar.AddAdmin<ChangeAccount>(group, verb, help);
    change.verb = verb;
    AddArgument(app, "email", change.email, "The account's address");
    AddOption(app, "--key", change.key, "ID", "Only this key or secret");
    if (change.verb != "delete") continue;
    grammar.AskFirst(app, Unattended::kRefuse, [&change] {
      return fmt::format("Delete {}{}", change.key ? "a key of " : "", change.email);
    });
  }
}

void AddPolicyCommands(Grammar& grammar) {
  auto [grant_app, grant] = grammar.AddAdmin<GrantRole>(grammar.root(), "grant", "Give a role");
  AddRoleArguments(grant_app, grant);

  auto [revoke_app, revoke] =
      grammar.AddAdmin<RevokeRole>(grammar.root(), "revoke", "Take a role away");
  AddRoleArguments(revoke_app, revoke);

  auto [show_app, show] =
      grammar.AddAdmin<ShowPolicy>(grammar.root(), "policy", "List who has which role");
  AddTargetOptions(show_app, show.target);

  auto [roles_app, roles] =
      grammar.AddAdmin<ListRoles>(grammar.root(), "roles", "List the roles that can be given");
  AddProjectOption(roles_app, roles.project);
}

void AddGroupCommands(Grammar& grammar) {
  CLI::App& group = grammar.AddGroup("group", "Change and list the members of groups");

  auto [add_app, add] = grammar.AddAdmin<AddToGroup>(group, "add", "Add a member");
  AddMembershipArguments(add_app, add);

  auto [remove_app, remove] = grammar.AddAdmin<RemoveFromGroup>(group, "remove", "Remove a member");
  AddMembershipArguments(remove_app, remove);

  grammar.AddAdmin<ListGroups>(group, "list", "List the groups and their members");
}

void AddAudit(Grammar& grammar) {
  auto [app, audit] =
      grammar.AddAdmin<ShowAudit>(grammar.root(), "audit", "Print the log of changes and denials");
  AddOption(app, "--project", audit.project, "ID", "Only this project's entries");
  AddOption(app, "--after", audit.after, "ID", "Only the entries after this one");
}

}  // namespace

void AddAccessCommands(Grammar& grammar) {
  AddTokenCommands(grammar);
  AddAccountCommands(grammar);
  AddPolicyCommands(grammar);
  AddGroupCommands(grammar);
  AddAudit(grammar);
}

}  // namespace tarn::cli
