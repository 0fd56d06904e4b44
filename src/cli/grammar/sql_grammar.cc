#include "cli/grammar/grammar.h"
#include "cli/sql/demo_command.h"
#include "cli/sql/sql_command.h"

namespace tarn::cli {

void AddSqlCommands(Grammar& grammar) {
  auto [demo_app, demo] = grammar.AddAdmin<FillDemo>(grammar.root(), "demo",
                                                     "Fill a new namespace with some sales to try");
  AddProjectOption(demo_app, demo.project);
  AddOption(demo_app, "--namespace", demo.space, "NAME", "The namespace")->capture_default_str();

  auto [app, sql] = grammar.AddAdmin<RunSql>(
      grammar.root(), "sql", "Run GoogleSQL: a statement, a script, or at a prompt");
  CLI::Option* text =
      AddOption(app, "statement", sql.text, "TEXT", "Without it, the input is read");
  AddOption(app, "-f,--file", sql.file, "FILE", "Holds a script")->excludes(text);
  AddProjectOption(app, sql.project);
  AddOption(app, "--namespace", sql.dataset, "NAME", "For tables that name none");
  app.add_flag("--csv", sql.csv, "Print CSV; text that a spreadsheet would run gets an apostrophe")
      ->excludes("--json");
}

}  // namespace tarn::cli
