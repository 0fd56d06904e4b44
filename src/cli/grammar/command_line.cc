#include "cli/grammar/command_line.h"

#include <span>
#include <utility>

#include "cli/grammar/completion.h"
#include "cli/grammar/grammar.h"

namespace tarn::cli {
namespace {

class CommandLine : private Grammar {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "tarn " TARN_VERSION);
    app_.require_subcommand(0, 1);
    AddSettings(app_, {"data"});
    AddRemoteFlags(app_);
    AddJsonFlag(app_);
    for (const auto add : {AddServerCommands, AddSqlCommands, AddCatalogCommands, AddNameCommands,
                           AddUpkeepCommands, AddImportCommands, AddAccessCommands, AddJobCommands,
                           AddStoreCommands, AddCompletionCommand}) {
      add(*this);
    }
  }

  Result<Invocation> Parse(const std::vector<std::string>& arguments) && {
    if (!arguments.empty() && arguments.front() == kCompleteWord) {
      return Complete(app_, std::span(arguments).subspan(1));
    }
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
};

}  // namespace

Result<Invocation> ParseCommandLine(const std::vector<std::string>& arguments) {
  return CommandLine().Parse(arguments);
}

}  // namespace tarn::cli
