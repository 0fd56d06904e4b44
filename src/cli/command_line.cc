#include "cli/command_line.h"

#include <memory>
#include <utility>

#include <CLI/CLI.hpp>

#include "base/text.h"

namespace tarn::cli {
namespace {

// CLI11 reads an empty value as none, so an unset shell variable would pick the default.
std::string NotEmpty(const std::string& value) { return value.empty() ? "The value is empty" : ""; }

// Declares the commands, and fills an Invocation as they are parsed.
class Grammar {
 public:
  Grammar() {
    app_.set_version_flag("--version", "tarn " TARN_VERSION);
    app_.require_subcommand(0, 1);
    AddDataFlag(app_);
    AddServe();
    AddToken();
    AddProjectCommands();
    AddCatalogCommands();
  }

  Result<Invocation> Parse(const std::vector<std::string>& arguments) && {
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

  void AddFlag(CLI::App& command, const Setting& setting) {
    const std::string flag = fmt::format("--{}", setting.name);
    const bool is_switch = setting.kind == Setting::Kind::kSwitch;
    CLI::Option* option = is_switch ? command.add_flag(flag) : command.add_option(flag);
    option->description(std::string(setting.help))->take_all();
    option->type_name(std::string(setting.value_name))->default_str(std::string(setting.fallback));
    option->each([this, setting, flag](const std::string& value) {
      Given& given = invocation_.flags[std::string(setting.name)];
      given.origin = flag;
      if (setting.kind != Setting::Kind::kList) given.values.clear();
      given.values.push_back(value);
    });
  }

  void AddDataFlag(CLI::App& command) { AddFlag(command, *FindSetting("data")); }

  CLI::App& AddGroup(const std::string& name, const std::string& help) {
    CLI::App& group = *app_.add_subcommand(name, help)->require_subcommand(1);
    AddDataFlag(group);
    return group;
  }

  // The options that the caller goes on to add write into the Command that is returned.
  template <class Command>
  std::pair<CLI::App&, Command&> AddAdmin(CLI::App& parent, const std::string& name,
                                          const std::string& help) {
    CLI::App& app = *parent.add_subcommand(name, help);
    AddDataFlag(app);
    const auto command = std::make_shared<Command>();
    app.callback([this, command] { invocation_.command = AdminCommand(*command); });
    return {app, *command};
  }

  void AddServe() {
    CLI::App& serve = *app_.add_subcommand("serve", "Run the server");
    for (const Setting& setting : Settings()) AddFlag(serve, setting);
    AddFlag(serve, {.name = "config", .value_name = "FILE", .help = "A TOML file of settings"});
    serve.footer("Each flag is also a variable, such as TARN_CACHE_SIZE, and a key of the file.");
    serve.callback([this] { invocation_.command = ServeCommand(); });
  }

  void AddToken() {
    auto [app, token] = AddAdmin<IssueToken>(app_, "token", "Print a token good for an hour");
    app.add_option("--as", token.subject, "Whose token; the administrator's by default")
        ->type_name("EMAIL")
        ->check(NotEmpty);
  }

  void AddProjectCommands() {
    CLI::App& group = AddGroup("project", "Create, list and delete projects");

    auto [create_app, create] = AddAdmin<CreateProject>(group, "create", "Create a project");
    create_app.add_option("id", create.id, "The project's id")->required()->check(NotEmpty);
    AddCatalogOptions(create_app, create.options);

    auto [list_app, list] = AddAdmin<ListProjects>(group, "list", "List the projects");
    list_app.add_flag("--json", list.json, "Print JSON");

    auto [remove_app, remove] = AddAdmin<DeleteProject>(group, "delete", "Delete a project");
    remove_app.add_option("id", remove.id, "The project's id")->required()->check(NotEmpty);
  }

  void AddCatalogCommands() {
    CLI::App& group = AddGroup("catalog", "Create, list and delete a project's catalogs");

    auto [create_app, create] = AddAdmin<CreateCatalog>(group, "create", "Create a catalog");
    create_app.add_option("name", create.name, "The catalog's name")->required()->check(NotEmpty);
    AddProjectOption(create_app, create.project);
    AddCatalogOptions(create_app, create.options);
    create_app
        .add_option("--allow-location", create.options.allowed_locations,
                    "Another place where its tables may be; repeatable")
        ->type_name("URI")
        ->allow_extra_args(false);

    auto [list_app, list] = AddAdmin<ListCatalogs>(group, "list", "List the catalogs");
    AddProjectOption(list_app, list.project);
    list_app.add_flag("--json", list.json, "Print JSON");

    auto [remove_app, remove] = AddAdmin<DeleteCatalog>(group, "delete", "Delete a catalog");
    remove_app.add_option("name", remove.name, "The catalog's name")->required()->check(NotEmpty);
    AddProjectOption(remove_app, remove.project);
  }

  static void AddProjectOption(CLI::App& command, std::optional<std::string>& project) {
    command.add_option("--project", project, "The project; the server's default one if left out")
        ->type_name("ID")
        ->check(NotEmpty);
  }

  static void AddCatalogOptions(CLI::App& command, CatalogOptions& options) {
    command.add_option("--warehouse", options.warehouse, "Where its tables go")
        ->type_name("URI")
        ->check(NotEmpty);
    command.add_flag("--case-insensitive", options.case_insensitive,
                     "Match names whatever their letter case");
  }

  CLI::App app_{"A self-hosted catalog of Apache Iceberg tables", "tarn"};
  Invocation invocation_;
};

}  // namespace

Result<Invocation> ParseCommandLine(const std::vector<std::string>& arguments) {
  return Grammar().Parse(arguments);
}

}  // namespace tarn::cli
