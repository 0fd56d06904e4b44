#include "cli/command_line.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "base/text.h"
#include "cli/access_values.h"
#include "cli/grammar.h"

namespace tarn::cli {
namespace {

constexpr Setting kConfigFlag{
    .name = "config", .value_name = "FILE", .help = "A TOML file of settings"};

CLI::Option* AddStorageOption(CLI::App& command, std::vector<std::string>& storage) {
  return AddOption(command, "--storage", storage, "KEY=VALUE",
                   "A setting for its cloud; VALUE may be @FILE, or nothing to unset; repeatable")
      ->allow_extra_args(false);
}

void AddCatalogOptions(CLI::App& command, CatalogOptions& options) {
  AddOption(command, "--warehouse", options.warehouse, "URI", "Where its tables go");
  AddStorageOption(command, options.storage);
  command.add_flag("--case-insensitive", options.case_insensitive,
                   "Match names whatever their letter case");
}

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

// No flag takes a secret, which every user of the machine could read there.
void AddRestSourceOptions(CLI::App& command, RestSourceOptions& rest) {
  AddOption(command, "--source-warehouse", rest.warehouse, "NAME",
            "The `warehouse` that the source's clients name");
  AddOption(command, "--token-file", rest.token_file, "FILE",
            "Holds a bearer token for the source; or set TARN_IMPORT_TOKEN");
  AddOption(command, "--credential-file", rest.credential_file, "FILE",
            "Holds CLIENT_ID:SECRET for the source; or set TARN_IMPORT_CREDENTIAL");
  AddOption(command, "--token-url", rest.token_url, "URL",
            "Where the credential gets a token; the source's /v1/oauth/tokens by default");
  AddOption(command, "--scope", rest.scope, "SCOPE", "The scope of that token")
      ->capture_default_str();
  AddOption(command, "--header", rest.headers, "NAME:VALUE", "A header for the source; repeatable")
      ->allow_extra_args(false);
}

class CommandLine : private Grammar {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "tarn " TARN_VERSION);
    app_.require_subcommand(0, 1);
    AddDataFlag(app_);
    AddServe();
    AddEnv();
    AddProjectCommands();
    AddCatalogCommands();
    AddImportCommands();
    AddUpkeepCommands(*this);
    AddTokenCommands();
    AddAccountCommands();
    AddPolicyCommands();
    AddGroupCommands();
    AddAudit();
    AddJobCommands();
    AddStoreCommands();
  }

  Result<Invocation> Parse(const std::vector<std::string>& arguments) && {
    try {
      app_.parse(std::vector(arguments.rbegin(), arguments.rend()));
    } catch (const CLI::CallForHelp&) {
      return Invocation{ShowText{app_.help()}};
    } catch (const CLI::CallForVersion& version) {
      return Invocation{ShowText{fmt::format("{}\n", version.what())}};
    } catch (const CLI::ParseError& error) {
      return Invalid("{}\nSee 'tarn --help'.", Explain(error));
    }
    if (app_.get_subcommands().empty()) return Invalid("A command is required\n\n{}", app_.help());
    return std::move(invocation_);
  }

 private:
  // CLI11 would repeat every stray argument, and the value of a misspelt --store among them.
  std::string Explain(const CLI::ParseError& error) const {
    const std::vector<std::string> stray = app_.remaining(/*recurse=*/true);
    if (stray.empty()) return error.what();
    const std::string& first = stray.front();
    return "Unexpected argument: " + Printable(first.substr(0, first.find_first_of("=:")));
  }

  void AddServe() {
    CLI::App& serve = *app_.add_subcommand("serve", "Run the server");
    for (const Setting& setting : Settings()) AddFlag(serve, setting);
    AddFlag(serve, kConfigFlag);
    serve.footer("Each flag is also a variable, such as TARN_CACHE_SIZE, and a key of the file.");
    serve.callback([this] { invocation_.command = ServeCommand(); });
  }

  void AddEnv() {
    CLI::App& app = *app_.add_subcommand(
        "env", "Print shell exports that aim gcloud, bq, Python and JVMs at the server");
    AddDataFlag(app);
    const auto env = std::make_shared<EnvCommand>();
    AddOption(app, "--as", env->subject, "EMAIL", "Whom they act as; the administrator by default");
    AddOption(app, "--direct", env->direct, "HOST",
              "A host or *.DOMAIN that they reach without the proxy; repeatable; also TARN_DIRECT")
        ->allow_extra_args(false);
    AddOption(app, "--url", env->url, "URL", "The server's address as they see it");
    AddOption(app, "--out", env->out, "DIR", "Write a folder to copy to other machines instead");
    app.footer(R"sh(Use it as: eval "$(tarn env)")sh");
    app.final_callback([this, env] { invocation_.command = *env; });
  }

  void AddProjectCommands() {
    CLI::App& group = AddGroup("project", "Create, list and delete projects");

    auto [create_app, create] = AddAdmin<CreateProject>(group, "create", "Create a project");
    AddArgument(create_app, "id", create.id, "The project's id");
    AddCatalogOptions(create_app, create.options);

    auto [list_app, list] = AddAdmin<ListProjects>(group, "list", "List the projects");
    list_app.add_flag("--json", list.json, "Print JSON");

    auto [remove_app, remove] = AddAdmin<DeleteProject>(group, "delete", "Delete a project");
    AddArgument(remove_app, "id", remove.id, "The project's id");
  }

  void AddCatalogCommands() {
    CLI::App& group = AddGroup("catalog", "Create, list, update and delete a project's catalogs");

    auto [create_app, create] = AddAdmin<CreateCatalog>(group, "create", "Create a catalog");
    AddArgument(create_app, "name", create.name, "The catalog's name");
    AddProjectOption(create_app, create.project);
    AddCatalogOptions(create_app, create.options);
    create_app
        .add_option("--allow-location", create.options.allowed_locations,
                    "Another place where its tables may be; repeatable")
        ->type_name("URI")
        ->allow_extra_args(false);

    auto [list_app, list] = AddAdmin<ListCatalogs>(group, "list", "List the catalogs");
    AddProjectOption(list_app, list.project);
    list_app.add_flag("--json", list.json, "Print JSON");

    auto [update_app, update] =
        AddAdmin<UpdateCatalog>(group, "update", "Change a catalog's storage settings");
    AddArgument(update_app, "name", update.name, "The catalog's name");
    AddProjectOption(update_app, update.project);
    AddStorageOption(update_app, update.storage)->required();

    auto [remove_app, remove] = AddAdmin<DeleteCatalog>(group, "delete", "Delete a catalog");
    AddArgument(remove_app, "name", remove.name, "The catalog's name");
    AddProjectOption(remove_app, remove.project);
  }

  void AddImportCommands() {
    auto [app, import] =
        AddAdmin<Import>(app_, "import", "Register the tables and views of a catalog or a folder");
    AddArgument(app, "source", import.source, "A REST catalog's URL, a folder or a metadata file");
    AddCatalogChoice(app, import.target);
    AddOption(app, "--into", import.into, "A.B", "A namespace to put everything in");
    app.add_flag("--dry-run", import.dry_run, "Say what would happen, and change nothing");
    AddRestSourceOptions(app, import.rest);

    CLI::App& group = AddGroup("imported", "List and take over imported tables and views");
    auto [list_app, list] =
        AddAdmin<ListImported>(group, "list", "List those of which Tarn deletes no file");
    AddCatalogChoice(list_app, list.target);
    list_app.add_flag("--json", list.json, "Print JSON");

    auto [hand_app, hand] = AddAdmin<HandOver>(
        group, "hand-over", "Let Tarn delete their files, since no other catalog uses them");
    CLI::Option* names = hand_app.add_option("name", hand.names, "Such as shop.sales");
    hand_app.add_flag("--all", hand.all, "All of the catalog's")->excludes(names);
    AddCatalogChoice(hand_app, hand.target);
  }

  void AddTokenCommands() {
    auto [token_app, token] = AddAdmin<IssueToken>(app_, "token", "Print a token");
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
        AddAdmin<RotateKey>(app_, "rotate-key", "Sign tokens with a new key");
    rotate_app.add_flag("--revoke", rotate.revoke, "Refuse every token issued so far");
  }

  void AddAccountCommands() {
    CLI::App& group = AddGroup("account", "Create service accounts and their secrets");

    auto [create_app, create] =
        AddAdmin<CreateAccount>(group, "create", "Create an account, and print its address");
    AddArgument(create_app, "name", create.name, "The part of its address before the @");
    AddProjectOption(create_app, create.project);

    auto [secret_app, secret] =
        AddAdmin<CreateSecret>(group, "secret", "Print a new CLIENT_ID:SECRET for an account");
    AddArgument(secret_app, "email", secret.email, "The account's address");
  }

  void AddPolicyCommands() {
    auto [grant_app, grant] = AddAdmin<GrantRole>(app_, "grant", "Give a role");
    AddRoleArguments(grant_app, grant);

    auto [revoke_app, revoke] = AddAdmin<RevokeRole>(app_, "revoke", "Take a role away");
    AddRoleArguments(revoke_app, revoke);

    auto [show_app, show] = AddAdmin<ShowPolicy>(app_, "policy", "List who has which role");
    AddTargetOptions(show_app, show.target);
  }

  void AddGroupCommands() {
    CLI::App& group = AddGroup("group", "Change and list the members of groups");

    auto [add_app, add] = AddAdmin<AddToGroup>(group, "add", "Add a member");
    AddMembershipArguments(add_app, add);

    auto [remove_app, remove] = AddAdmin<RemoveFromGroup>(group, "remove", "Remove a member");
    AddMembershipArguments(remove_app, remove);

    AddAdmin<ListGroups>(group, "list", "List the groups and their members");
  }

  void AddAudit() {
    auto [app, audit] = AddAdmin<ShowAudit>(app_, "audit", "Print the log of changes and denials");
    AddOption(app, "--project", audit.project, "ID", "Only this project's entries");
    AddOption(app, "--after", audit.after, "ID", "Only the entries after this one");
    app.add_flag("--json", audit.json, "Print a line of JSON for each entry");
  }

  void AddJobCommands() {
    CLI::App& clusters = AddGroup("cluster", "Work in a Dataproc cluster");
    auto [shell_app, shell] = AddAdmin<OpenClusterShell>(
        clusters, "shell", "Open a shell in which spark-sql and sql-client.sh are ready");
    AddArgument(shell_app, "name", shell.name, "The cluster's name");
    shell_app.add_option("command", shell.words, "After --, a program to run instead");
    AddProjectOption(shell_app, shell.project);
    AddOption(shell_app, "--region", shell.region, "REGION", "Needed if several have that name");

    CLI::App& app = *AddGroup("runtime", "Manage the engines that jobs run on")
                         .add_subcommand("install", "Fetch them, with pip and Maven");
    for (const char* flag : {"data", "runtime"}) AddFlag(app, *FindSetting(flag));
    AddFlag(app, kConfigFlag);
    const auto install = std::make_shared<InstallCommand>();
    app.add_option("part", install->parts,
                   "Of iceberg, spark, flink and jupyter; all but the last by default");
    app.final_callback([this, install] { invocation_.command = *install; });
  }

  template <class Command>
  std::pair<CLI::App&, Command&> AddOnStore(const std::string& name, const std::string& help) {
    CLI::App& app = *app_.add_subcommand(name, help);
    for (const char* flag : {"data", "store"}) AddFlag(app, *FindSetting(flag));
    AddFlag(app, kConfigFlag);
    const auto command = std::make_shared<Command>();
    app.final_callback([this, command] { invocation_.command = StoreCommand(*command); });
    return {app, *command};
  }

  void AddStoreCommands() {
    auto [backup_app, backup] =
        AddOnStore<BackUp>("backup", "Copy the catalog to a file, while it is served");
    AddArgument(backup_app, "file", backup.file, "A new file");

    auto [restore_app, restore] =
        AddOnStore<Restore>("restore", "Fill an empty store from a backup");
    AddArgument(restore_app, "file", restore.file, "The backup");

    AddOnStore<MoveStore>("move-store",
                          "Move a stopped server's catalog from SQLite to PostgreSQL");
  }
};

}  // namespace

Result<Invocation> ParseCommandLine(const std::vector<std::string>& arguments) {
  return CommandLine().Parse(arguments);
}

}  // namespace tarn::cli
