#include "cli/commands/job_commands.h"
#include "cli/grammar/grammar.h"

namespace tarn::cli {
namespace {

template <class Command>
std::pair<CLI::App&, Command&> AddInRegions(Grammar& grammar, CLI::App& group,
                                            const std::string& name, const std::string& help) {
  auto [app, command] = grammar.AddAdmin<Command>(group, name, help);
  if constexpr (std::derived_from<Command, JobChoice>) {
    AddArgument(app, "name", command.id, "Its name or id");
  }
  AddProjectOption(app, command.project);
  AddOption(app, "--region", command.region, "REGION", "Look only there");
  return {app, command};
}

void AddClusterCommands(Grammar& grammar) {
  CLI::App& group = grammar.AddGroup("cluster", "List, enter and delete Dataproc's clusters");
  AddInRegions<ListClusters>(grammar, group, "list", "List the clusters");

  auto [shell_app, shell] = AddInRegions<OpenClusterShell>(
      grammar, group, "shell", "Open a shell in which spark-sql and sql-client.sh are ready");
  AddArgument(shell_app, "name", shell.name, "The cluster's name");
  shell_app.add_option("command", shell.words, "After --, a program to run instead");

  auto [remove_app, remove] =
      AddInRegions<DeleteCluster>(grammar, group, "delete", "Delete it, and cancel its jobs");
  grammar.AskFirst(remove_app, Unattended::kRefuse,
                   [&remove] { return "Delete cluster " + remove.id + ", and cancel its jobs,"; });
}

}  // namespace

void AddJobCommands(Grammar& grammar) {
  CLI::App& group = grammar.AddGroup("job", "List, follow and cancel Dataproc's jobs and batches");
  auto [list_app, list] = AddInRegions<ListJobs>(grammar, group, "list", "List the newest");
  AddOption(list_app, "--limit", list.limit, "COUNT", "How many")
      ->capture_default_str()
      ->check(CLI::Range(1, 100'000));
  AddInRegions<ShowJob>(grammar, group, "show", "Describe it");
  auto [output_app, output] =
      AddInRegions<ShowJobOutput>(grammar, group, "output", "Print its driver's output");
  output_app.add_flag("-f,--follow", output.follow, "Go on until it ends, and fail if it does");
  auto [cancel_app, cancel] = AddInRegions<CancelJob>(grammar, group, "cancel", "Stop it");
  grammar.AskFirst(cancel_app, Unattended::kRefuse, [&cancel] { return "Cancel " + cancel.id; });

  AddClusterCommands(grammar);

  auto [app, install] = grammar.Add<InstallCommand>(
      grammar.AddGroup("runtime", "Manage the engines that jobs run on"), "install",
      "Fetch them, with pip and Maven", std::identity());
  grammar.AddSettings(app, {"data", "runtime"});
  grammar.AddConfigFlag(app);
  app.add_option("part", install.parts,
                 "Of iceberg, spark, flink and jupyter; all but the last by default");
}

}  // namespace tarn::cli
