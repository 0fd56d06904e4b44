#include "cli/commands/catalog_commands.h"
#include "cli/grammar/grammar.h"

namespace tarn::cli {
namespace {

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

void AddProjectCommands(Grammar& grammar) {
  CLI::App& group = grammar.AddGroup("project", "Create, list and delete projects");

  auto [create_app, create] = grammar.AddAdmin<CreateProject>(group, "create", "Create a project");
  AddArgument(create_app, "id", create.id, "The project's id");
  AddCatalogOptions(create_app, create.options);

  grammar.AddAdmin<ListProjects>(group, "list", "List the projects");

  auto [remove_app, remove] = grammar.AddAdmin<DeleteProject>(group, "delete", "Delete a project");
  AddArgument(remove_app, "id", remove.id, "The project's id");
  grammar.AskFirst(remove_app, Unattended::kProceed,
                   [&remove] { return "Delete project " + remove.id; });
}

}  // namespace

void AddCatalogCommands(Grammar& grammar) {
  AddProjectCommands(grammar);
  CLI::App& group =
      grammar.AddGroup("catalog", "Create, list, update and delete a project's catalogs");

  auto [create_app, create] = grammar.AddAdmin<CreateCatalog>(group, "create", "Create a catalog");
  AddArgument(create_app, "name", create.name, "The catalog's name");
  AddProjectOption(create_app, create.project);
  AddCatalogOptions(create_app, create.options);
  create_app
      .add_option("--allow-location", create.options.allowed_locations,
                  "Another place where its tables may be; repeatable")
      ->type_name("URI")
      ->allow_extra_args(false);

  auto [list_app, list] = grammar.AddAdmin<ListCatalogs>(group, "list", "List the catalogs");
  AddProjectOption(list_app, list.project);

  auto [update_app, update] =
      grammar.AddAdmin<UpdateCatalog>(group, "update", "Change a catalog's storage settings");
  AddArgument(update_app, "name", update.name, "The catalog's name");
  AddProjectOption(update_app, update.project);
  AddStorageOption(update_app, update.storage)->required();

  auto [remove_app, remove] = grammar.AddAdmin<DeleteCatalog>(group, "delete", "Delete a catalog");
  AddArgument(remove_app, "name", remove.name, "The catalog's name");
  AddProjectOption(remove_app, remove.project);
  grammar.AskFirst(remove_app, Unattended::kProceed,
                   [&remove] { return "Delete catalog " + remove.name; });
}

}  // namespace tarn::cli
