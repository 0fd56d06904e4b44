#include <fmt/ranges.h>

#include "cli/grammar/grammar.h"
#include "cli/importing/import_commands.h"

namespace tarn::cli {
namespace {

// No flag takes a secret, which every user of the machine could read there.
void AddRestSourceOptions(CLI::App& command, RestSourceOptions& rest) {
  AddOption(command, "--source-warehouse", rest.warehouse, "NAME",
            "The `warehouse` that the source's clients name");
  AddOption(command, "--source-token-file", rest.token_file, "FILE",
            "Holds a bearer token for the source; or set TARN_IMPORT_TOKEN");
  AddOption(command, "--source-credential-file", rest.credential_file, "FILE",
            "Holds CLIENT_ID:SECRET for the source; or set TARN_IMPORT_CREDENTIAL");
  AddOption(command, "--token-url", rest.token_url, "URL",
            "Where the credential gets a token; the source's /v1/oauth/tokens by default");
  AddOption(command, "--scope", rest.scope, "SCOPE", "The scope of that token")
      ->capture_default_str();
  AddOption(command, "--header", rest.headers, "NAME:VALUE", "A header for the source; repeatable")
      ->allow_extra_args(false);
}

}  // namespace

void AddImportCommands(Grammar& grammar) {
  auto [app, import] = grammar.AddAdmin<Import>(
      grammar.root(), "import", "Register the tables and views of a catalog or a folder");
  AddArgument(app, "source", import.source, "A REST catalog's URL, a folder or a metadata file");
  AddCatalogChoice(app, import.target);
  AddOption(app, "--into", import.into, "A.B", "A namespace to put everything in");
  app.add_flag("--dry-run", import.dry_run, "Say what would happen, and change nothing");
  AddRestSourceOptions(app, import.rest);

  CLI::App& group = grammar.AddGroup("imported", "List and take over imported tables and views");
  auto [list_app, list] =
      grammar.AddAdmin<ListImported>(group, "list", "List those of which Tarn deletes no file");
  AddCatalogChoice(list_app, list.target);

  auto [hand_app, hand] = grammar.AddAdmin<HandOver>(
      group, "hand-over", "Let Tarn delete their files, since no other catalog uses them");
  CLI::Option* names = hand_app.add_option("name", hand.names, "Such as shop.sales");
  hand_app.add_flag("--all", hand.all, "All of the catalog's")->excludes(names);
  AddCatalogChoice(hand_app, hand.target);
  grammar.AskFirst(hand_app, Unattended::kRefuse, [&hand] {
    return fmt::format(
        "Let Tarn delete the files of {}",
        hand.all ? "all that is imported" : fmt::to_string(fmt::join(hand.names, ", ")));
  });
}

}  // namespace tarn::cli
