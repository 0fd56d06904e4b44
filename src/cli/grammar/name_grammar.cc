#include "cli/commands/name_commands.h"
#include "cli/commands/show_commands.h"
#include "cli/grammar/grammar.h"

namespace tarn::cli {
namespace {

// What namespaces, tables and views have in common.
CLI::App& AddNameGroup(Grammar& grammar, const std::string& kind, const std::string& help) {
  CLI::App& group = grammar.AddGroup(kind, help);

  auto [list_app, list] =
      grammar.AddAdmin<ListNames>(group, "list", "List all, or those beneath a namespace");
  list.kind = kind;
  AddTargetArgument(list_app, "namespace", list.target)->required(false);

  auto [show_app, show] = grammar.AddAdmin<Show>(group, "show", "Describe it");
  AddTargetArgument(show_app, kind, show.target);

  if (kind != "namespace") {
    auto [app, rename] = grammar.AddAdmin<RenameEntry>(group, "rename", "Give it another name");
    AddTargetArgument(app, kind, rename.target);
    app.add_option("to", rename.to, "Its new name")->required()->check(IsEntryName);
  }

  auto [drop_app, drop] = grammar.AddAdmin<Drop>(
      group, "drop",
      kind == "namespace" ? "Drop it, if it is empty" : "Drop it; `tarn dropped` can restore it");
  AddTargetArgument(drop_app, kind, drop.target);
  if (kind == "table") {
    drop_app.add_flag("--purge", drop.purge, "Delete its files once it can no longer be restored");
  }
  grammar.AskFirst(drop_app, Unattended::kRefuse, [&drop] {
    return fmt::format("Drop {} {}{}", drop.target.kind, drop.target.name,
                       drop.purge ? ", with its files," : "");
  });
  return group;
}

}  // namespace

void AddNameCommands(Grammar& grammar) {
  CLI::App& spaces = AddNameGroup(grammar, "namespace", "Create, list and drop namespaces");
  auto [create_app, create] =
      grammar.AddAdmin<CreateNamespace>(spaces, "create", "Create a namespace");
  AddTargetArgument(create_app, "namespace", create.target);
  AddOption(create_app, "--location", create.location, "URI", "Where its tables go");

  CLI::App& tables = AddNameGroup(grammar, "table", "List, describe, look after and drop tables");
  auto [history_app, history] =
      grammar.AddAdmin<ShowHistory>(tables, "history", "List its snapshots, newest first");
  AddTargetArgument(history_app, "table", history.target);
  AddOption(history_app, "--limit", history.limit, "COUNT", "How many")
      ->capture_default_str()
      ->check(CLI::Range(1, 1'000'000));

  AddNameGroup(grammar, "view", "List, describe and drop views");

  auto [search_app, search] = grammar.AddAdmin<SearchNames>(
      grammar.root(), "search", "Find namespaces, tables and views by a part of their names");
  AddArgument(search_app, "text", search.text, "Such as sal, or shop.sal");
  AddCatalogChoice(search_app, search.catalog);
}

}  // namespace tarn::cli
