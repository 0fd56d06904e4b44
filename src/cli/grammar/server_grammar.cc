#include "cli/commands/identity_commands.h"
#include "cli/grammar/grammar.h"

namespace tarn::cli {
namespace {

void AddServeSettings(Grammar& grammar, CLI::App& command) {
  for (const Setting& setting : Settings()) grammar.AddFlag(command, setting);
  grammar.AddConfigFlag(command);
  command.footer("Each flag is also a variable, such as TARN_CACHE_SIZE, and a key of the file.");
}

void AddEnvCommand(Grammar& grammar) {
  auto [app, env] = grammar.Add<EnvCommand>(
      grammar.root(), "env",
      "Print shell exports that aim gcloud, bq, Python and JVMs at the server", std::identity());
  grammar.AddSettings(app, {"data"});
  grammar.AddRemoteFlags(app);
  AddOption(app, "--as", env.subject, "EMAIL", "Whom they act as; the administrator by default");
  AddOption(app, "--direct", env.direct, "HOST",
            "A host or *.DOMAIN that they reach without the proxy; repeatable; also TARN_DIRECT")
      ->allow_extra_args(false);
  AddOption(app, "--url", env.url, "URL", "The server's address as they see it");
  AddOption(app, "--out", env.out, "DIR", "Write a folder to copy to other machines instead");
  app.footer(R"sh(Use it as: eval "$(tarn env)")sh");
}

template <class Command>
std::pair<CLI::App&, Command&> AddOnStore(Grammar& grammar, const std::string& name,
                                          const std::string& help) {
  auto added = grammar.Add<Command>(grammar.root(), name, help,
                                    [](const Command& command) { return StoreCommand(command); });
  grammar.AddSettings(added.first, {"data", "store"});
  grammar.AddConfigFlag(added.first);
  grammar.AddJsonFlag(added.first);
  return added;
}

}  // namespace

void AddServerCommands(Grammar& grammar) {
  CLI::App& root = grammar.root();
  AddServeSettings(
      grammar, grammar.Add<ServeCommand>(root, "serve", "Run the server", std::identity()).first);

  CLI::App& check =
      grammar
          .Add<CheckCommand>(root, "check", "Say what to fix in the settings, store and storage",
                             std::identity())
          .first;
  AddServeSettings(grammar, check);
  grammar.AddRemoteFlags(check);
  grammar.AddJsonFlag(check);

  auto [console_app, console] = grammar.AddAdmin<OpenConsole>(
      root, "console", "Print a link that signs in to the console, once and within five minutes");
  AddOption(console_app, "--as", console.subject, "EMAIL", "As whom; the administrator by default");

  AddEnvCommand(grammar);
}

void AddStoreCommands(Grammar& grammar) {
  auto [backup_app, backup] =
      AddOnStore<BackUp>(grammar, "backup", "Copy the catalog to a file, while it is served");
  AddArgument(backup_app, "file", backup.file, "A new file");
  grammar.AddRemoteFlags(backup_app);

  auto [restore_app, restore] =
      AddOnStore<Restore>(grammar, "restore", "Fill an empty store from a backup");
  AddArgument(restore_app, "file", restore.file, "The backup");

  AddOnStore<MoveStore>(grammar, "move-store",
                        "Move a stopped server's catalog from SQLite to PostgreSQL");
}

}  // namespace tarn::cli
