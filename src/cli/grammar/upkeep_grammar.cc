#include <array>
#include <span>

#include "cli/commands/dropped_commands.h"
#include "cli/commands/upkeep_commands.h"
#include "cli/grammar/grammar.h"
#include "cli/settings/values.h"

namespace tarn::cli {
namespace {

struct UpkeepFlag {
  enum class Kind : std::uint8_t { kDuration, kCount, kSize };

  std::string_view name;
  std::string_view key;
  Kind kind;
  std::string_view task;  // Empty for one that only a policy has.
  std::string_view help;
};

constexpr auto kUpkeepFlags = std::to_array<UpkeepFlag>({
    {"--interval", "interval-ms", UpkeepFlag::Kind::kDuration, "",
     "The least time between looks at a table; 10m by default"},
    {"--min-files", "min-files", UpkeepFlag::Kind::kCount, "compact",
     "How many small files a partition needs; 20 for a policy, else 2"},
    {"--budget", "budget-bytes", UpkeepFlag::Kind::kSize, "compact",
     "How much one run may rewrite; 4GiB for a policy, else all"},
    {"--snapshot-age", "snapshot-age-ms", UpkeepFlag::Kind::kDuration, "expire",
     "How long snapshots are kept; 5d by default"},
    {"--keep-snapshots", "keep-snapshots", UpkeepFlag::Kind::kCount, "expire",
     "How many each branch keeps, however old; 1 by default"},
    {"--ref-age", "ref-age-ms", UpkeepFlag::Kind::kDuration, "expire",
     "How long tags and branches are kept; for ever by default"},
    {"--writer-age", "writer-age-ms", UpkeepFlag::Kind::kDuration, "expire",
     "How long a silent streaming writer counts as active; 7d by default"},
    {"--orphan-age", "orphan-age-ms", UpkeepFlag::Kind::kDuration, "clean",
     "How old an unreferenced file must be; 3d by default"},
});

template <class T>
T Accepted(Result<T> value) {
  if (!value) throw CLI::ValidationError(value.error().message);
  return *std::move(value);
}

std::int64_t WholeNumber(const std::string& text) {
  const auto number = ParseInteger<std::int64_t>(text);
  if (!number)
    throw CLI::ValidationError(fmt::format("'{}' is not a whole number", Printable(text)));
  return *number;
}

// Of one task, or all of them.
void AddUpkeepFlags(CLI::App& app, std::optional<std::string_view> task, UpkeepSettings& settings) {
  constexpr std::array kValueNames = {"DURATION", "COUNT", "SIZE"};
  for (const UpkeepFlag& flag : kUpkeepFlags) {
    if (task && task != flag.task) continue;
    const auto read = [&flag, &settings](const std::string& text) {
      std::int64_t& value = settings[std::string(flag.key)];
      if (flag.kind == UpkeepFlag::Kind::kDuration) value = Accepted(ParseDuration(text)).count();
      if (flag.kind == UpkeepFlag::Kind::kCount) value = WholeNumber(text);
      if (flag.kind == UpkeepFlag::Kind::kSize) {
        value = static_cast<std::int64_t>(Accepted(ParseSize(text)));
      }
    };
    app.add_option(std::string(flag.name))
        ->description(std::string(flag.help))
        ->type_name(kValueNames.at(std::to_underlying(flag.kind)))
        ->each(read);
  }
}

template <class Command>
std::pair<CLI::App&, Command&> AddOnTable(Grammar& grammar, CLI::App& group,
                                          const std::string& name, const std::string& help) {
  auto [app, command] = grammar.AddAdmin<Command>(group, name, help);
  AddTargetArgument(app, "table", command.table);
  return {app, command};
}

void AddTaskCommands(Grammar& grammar, CLI::App& group) {
  constexpr auto kTasks = std::to_array<std::pair<const char*, const char*>>({
      {"compact", "Merge small files, apply deletes and rewrite manifests"},
      {"expire", "Remove old snapshots, and the files that only they use"},
      {"clean", "Delete old files that nothing refers to"},
  });
  for (const auto& [task, help] : kTasks) {
    auto [app, run] = AddOnTable<RunUpkeep>(grammar, group, task, help);
    run.task = task;
    app.add_flag("--dry-run", run.dry_run, "Say what would happen, and change nothing");
    AddUpkeepFlags(app, task, run.settings);
    if (run.task != "compact") {
      grammar.AskFirst(app, Unattended::kProceed, [&run] {
        const char* what = run.task == "clean" ? "unused files" : "old snapshots and their files";
        return run.dry_run ? "" : fmt::format("Delete the {} of {}", what, run.table.name);
      });
    }
    if (run.task == "clean") {
      app.add_flag("--no-writers", run.no_writers,
                   "Nothing is writing to the table, so an orphan age under 1d is safe");
    }
    if (run.task == "compact") {
      app.add_flag("--spark", run.spark, "Have a Spark batch do it; the server needs --jobs")
          ->excludes("--dry-run", "--json", "--min-files", "--budget");
    }
  }
}

void AddTableCommands(Grammar& grammar) {
  CLI::App& group = *grammar.root().get_subcommand("table");
  AddTaskCommands(grammar, group);

  AddOnTable<ShowHealth>(grammar, group, "health", "Show its state, and what would help");

  AddOnTable<ListUpkeepRuns>(grammar, group, "runs", "List its runs of upkeep");

  AddOnTable<CancelUpkeep>(grammar, group, "cancel", "Stop its runs of upkeep");

  auto [back_app, back] =
      AddOnTable<RollBackTable>(grammar, group, "rollback", "Return it to a snapshot or a time");
  grammar.AskFirst(back_app, Unattended::kProceed,
                   [&back] { return "Roll back " + back.table.name; });
  CLI::Option_group& target = *back_app.add_option_group("target");
  target.require_option(1);
  target.add_option("--snapshot")->type_name("ID")->each([&back](const std::string& text) {
    back.snapshot = WholeNumber(text);
  });
  target.add_option("--time")
      ->description("Such as 2026-01-31T12:00:00Z, or 2h for that long ago")
      ->type_name("TIME")
      ->each([&back](const std::string& text) {
        back.time = Accepted(ParseTime(text, SystemClock().Now()));
      });
}

void AddUpkeepPolicyCommands(Grammar& grammar) {
  CLI::App& group = grammar.AddGroup(
      "upkeep", "Have a project's, a namespace's or a table's upkeep done by itself");
  constexpr auto kStates = std::to_array<std::pair<const char*, const char*>>({
      {"on", "Set a policy, in place of any that is there"},
      {"off", "Do none here, whatever a policy above says"},
      {"inherit", "Remove the policy, so that the one above counts"},
  });
  for (const auto& [state, help] : kStates) {
    auto [app, set] = grammar.AddAdmin<SetUpkeepPolicy>(group, state, help);
    set.state = state;
    AddTargetOptions(app, set.target, /*with_views=*/false);
    if (set.state == "on") AddUpkeepFlags(app, std::nullopt, set.settings);
  }
  auto [app, show] = grammar.AddAdmin<ShowUpkeepPolicy>(group, "show", "Show the policy in force");
  AddTargetOptions(app, show.target, /*with_views=*/false);
}

// Returns the name's option.
CLI::Option* AddDroppedChoice(CLI::App& app, DroppedChoice& choice) {
  AddCatalogChoice(app, choice.catalog);
  AddOption(app, "--id", choice.id, "ID", "Which one, if several had that name");
  return app.add_option("name", choice.name, "Such as shop.sales")->check(IsEntryName);
}

void AddDroppedCommands(Grammar& grammar) {
  CLI::App& group = grammar.AddGroup("dropped", "List and restore dropped tables and views");

  auto [list_app, list] =
      grammar.AddAdmin<ListDropped>(group, "list", "List those that can be restored");
  AddCatalogChoice(list_app, list.catalog);

  auto [restore_app, restore] = grammar.AddAdmin<RestoreDropped>(
      group, "restore", "Bring back the one of that name that was dropped last");
  AddDroppedChoice(restore_app, restore)->required();
  restore_app.add_option("--as", restore.as, "Another name for it")->check(IsEntryName);

  auto [forget_app, forget] = grammar.AddAdmin<ForgetDropped>(
      group, "forget", "Make the drops of that name final, and start their purges");
  CLI::Option* name = AddDroppedChoice(forget_app, forget);
  forget_app.add_flag("--all", forget.all, "All of the catalog's")
      ->excludes(name)
      ->excludes("--id");
  grammar.AskFirst(forget_app, Unattended::kRefuse, [&forget] {
    return "Give up restoring " + (forget.all ? "all that was dropped" : forget.name);
  });
}

}  // namespace

void AddUpkeepCommands(Grammar& grammar) {
  AddTableCommands(grammar);
  AddUpkeepPolicyCommands(grammar);
  AddDroppedCommands(grammar);
}

}  // namespace tarn::cli
