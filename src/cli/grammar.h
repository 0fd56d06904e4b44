#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "cli/command.h"

// What the commands are declared with.
namespace tarn::cli {

// CLI11 reads an empty value as none, so an unset shell variable would pick the default.
std::string NotEmpty(const std::string& value);

// Whether a dotted name has that many parts or more, none of them empty.
bool HasParts(const std::string& name, std::size_t least);

void AddArgument(CLI::App& command, const std::string& name, std::string& value,
                 const std::string& help);

template <class Value>
CLI::Option* AddOption(CLI::App& command, const std::string& flag, Value& value,
                       const std::string& value_name, const std::string& help) {
  return command.add_option(flag, value, help)->type_name(value_name)->check(NotEmpty);
}

void AddProjectOption(CLI::App& command, std::optional<std::string>& project);
void AddCatalogChoice(CLI::App& command, CatalogChoice& choice);
void AddTargetOptions(CLI::App& command, PolicyTarget& target, bool with_views = true);

// Holds the commands, and fills an Invocation as they are parsed.
class Grammar {
 public:
  void AddFlag(CLI::App& command, const Setting& setting);
  void AddDataFlag(CLI::App& command) { AddFlag(command, *FindSetting("data")); }
  CLI::App& AddGroup(const std::string& name, const std::string& help);

  // The options that the caller goes on to add write into the Command that is returned.
  template <class Command>
  std::pair<CLI::App&, Command&> AddAdmin(CLI::App& parent, const std::string& name,
                                          const std::string& help) {
    CLI::App& app = *parent.add_subcommand(name, help);
    AddDataFlag(app);
    const auto command = std::make_shared<Command>();
    app.final_callback([this, command] { invocation_.command = AdminCommand(*command); });
    return {app, *command};
  }

 protected:
  CLI::App app_{"A self-hosted catalog of Apache Iceberg tables", "tarn"};
  Invocation invocation_;
};

// `table`, `upkeep` and `dropped`.
void AddUpkeepCommands(Grammar& grammar);

}  // namespace tarn::cli
