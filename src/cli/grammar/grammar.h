#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "cli/client/admin_paths.h"
#include "cli/grammar/invocation.h"

// What the commands are declared with.
namespace tarn::cli {

// CLI11 reads an empty value as none, so an unset shell variable would pick the default.
std::string NotEmpty(const std::string& value);

// Whether a dotted name has that many parts or more, none of them empty.
bool HasParts(const std::string& name, std::size_t least);

std::string IsEntryName(const std::string& name);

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

// The required argument that names a `namespace`, `table` or `view`, and the flags for its catalog.
CLI::Option* AddTargetArgument(CLI::App& command, const std::string& kind, PolicyTarget& target);

// Holds the commands, and fills an Invocation as they are parsed.
class Grammar {
 public:
  CLI::App& root() { return app_; }

  void AddFlag(CLI::App& command, const Setting& setting);
  void AddSettings(CLI::App& command, std::initializer_list<const char*> names);
  void AddConfigFlag(CLI::App& command);
  void AddJsonFlag(CLI::App& command);

  // --server, and the flags that go with it.
  void AddRemoteFlags(CLI::App& command);

  CLI::App& AddGroup(const std::string& name, const std::string& help);

  // The options that the caller goes on to add write into the Command that is returned.
  template <class Command>
  std::pair<CLI::App&, Command&> Add(CLI::App& parent, const std::string& name,
                                     const std::string& help, auto wrap) {
    CLI::App& app = *parent.add_subcommand(name, help);
    const auto command = std::make_shared<Command>();
    app.final_callback([this, &app, command, wrap] {
      invocation_.command = wrap(*command);
      if (confirmations_.contains(&app) && !yes_) invocation_.confirmation = confirmations_[&app]();
    });
    return {app, *command};
  }

  // The same, for one that asks a running server.
  template <class Command>
  std::pair<CLI::App&, Command&> AddAdmin(CLI::App& parent, const std::string& name,
                                          const std::string& help) {
    auto added = Add<Command>(parent, name, help, AsAdminCommand<Command>);
    AddSettings(added.first, {"data"});
    AddRemoteFlags(added.first);
    AddJsonFlag(added.first);
    return added;
  }

  // Adds --yes. `deed` is called once the command is parsed, and is empty if it destroys nothing.
  void AskFirst(CLI::App& command, Unattended unattended, std::function<std::string()> deed);

 protected:
  CLI::App app_{"A self-hosted catalog of Apache Iceberg tables", "tarn"};
  Invocation invocation_;

 private:
  std::map<const CLI::App*, std::function<std::optional<Confirmation>()>> confirmations_;
  bool yes_ = false;
};

// Each adds the commands of one subject.
void AddServerCommands(Grammar& grammar);
void AddSqlCommands(Grammar& grammar);
void AddCatalogCommands(Grammar& grammar);
void AddNameCommands(Grammar& grammar);
void AddUpkeepCommands(Grammar& grammar);  // After the names, whose `table` it adds to.
void AddImportCommands(Grammar& grammar);
void AddAccessCommands(Grammar& grammar);
void AddJobCommands(Grammar& grammar);
void AddStoreCommands(Grammar& grammar);

}  // namespace tarn::cli
