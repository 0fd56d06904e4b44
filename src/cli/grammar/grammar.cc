#include "cli/grammar/grammar.h"

#include <algorithm>

namespace tarn::cli {
namespace {

CLI::Option* AddDottedName(CLI::App& command, PolicyTarget& target, const std::string& kind,
                           const std::string& form, std::size_t least_parts) {
  const auto accept = [=, &target](const std::string& name) {
    if (!HasParts(name, least_parts)) {
      throw CLI::ValidationError(fmt::format("Expected a name such as {}", form));
    }
    target.kind = kind;
  };
  return AddOption(command, "--" + kind, target.name, form, "A " + kind + ", not the whole project")
      ->each(accept);
}

}  // namespace

std::string NotEmpty(const std::string& value) { return value.empty() ? "The value is empty" : ""; }

bool HasParts(const std::string& name, std::size_t least) {
  const std::vector<std::string_view> parts = Split(name, '.');
  return parts.size() >= least && !std::ranges::contains(parts, std::string_view());
}

std::string IsEntryName(const std::string& name) {
  return HasParts(name, 2) ? "" : "Expected a name such as shop.sales";
}

void AddArgument(CLI::App& command, const std::string& name, std::string& value,
                 const std::string& help) {
  command.add_option(name, value, help)->required()->check(NotEmpty);
}

void AddProjectOption(CLI::App& command, std::optional<std::string>& project) {
  AddOption(command, "--project", project, "ID",
            "The project; the server's default one if left out");
}

void AddCatalogChoice(CLI::App& command, CatalogChoice& choice) {
  AddProjectOption(command, choice.project);
  AddOption(command, "--catalog", choice.catalog, "NAME",
            "Tarn's catalog; the project's default one if left out");
}

void AddTargetOptions(CLI::App& command, PolicyTarget& target, bool with_views) {
  AddProjectOption(command, target.project);
  AddOption(command, "--catalog", target.catalog, "NAME",
            "The catalog that holds it; the project's default one if left out");
  CLI::Option* space = AddDottedName(command, target, "namespace", "A.B", 1);
  CLI::Option* table = AddDottedName(command, target, "table", "A.B.TABLE", 2)->excludes(space);
  if (with_views) AddDottedName(command, target, "view", "A.B.VIEW", 2)->excludes(space, table);
  // Otherwise a role meant for one catalog would be given on the whole project.
  command.parse_complete_callback([&target, with_views] {
    if (!target.catalog || !target.name.empty()) return;
    throw CLI::ValidationError(fmt::format("A catalog has no policy: add --namespace{}",
                                           with_views ? ", --table or --view" : " or --table"));
  });
}

CLI::Option* AddTargetArgument(CLI::App& command, const std::string& kind, PolicyTarget& target) {
  const bool is_namespace = kind == "namespace";
  const auto check = [is_namespace](const std::string& name) -> std::string {
    if (!is_namespace) return IsEntryName(name);
    return HasParts(name, 1) ? "" : "Expected a name such as shop or shop.eu";
  };
  target.kind = kind;
  AddProjectOption(command, target.project);
  AddOption(command, "--catalog", target.catalog, "NAME", "The project's default one if left out");
  return command
      .add_option(kind, target.name, is_namespace ? "Such as shop" : "Such as shop.sales")
      ->required()
      ->check(check);
}

void Grammar::AddFlag(CLI::App& command, const Setting& setting) {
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

void Grammar::AddSettings(CLI::App& command, std::initializer_list<const char*> names) {
  for (const char* name : names) AddFlag(command, *FindSetting(name));
}

void Grammar::AddConfigFlag(CLI::App& command) {
  AddFlag(command, {.name = "config", .value_name = "FILE", .help = "A TOML file of settings"});
}

void Grammar::AddJsonFlag(CLI::App& command) {
  command.add_flag("--json", invocation_.json, "Print JSON");
}

void Grammar::AddRemoteFlags(CLI::App& command) {
  for (const Setting& setting : kRemoteFlags) AddFlag(command, setting);
}

void Grammar::AskFirst(CLI::App& command, Unattended unattended,
                       std::function<std::string()> deed) {
  command.add_flag("-y,--yes", yes_, "Do not ask first");
  confirmations_[&command] = [&command, unattended,
                              deed = std::move(deed)]() -> std::optional<Confirmation> {
    Confirmation confirmation{deed(), unattended};
    if (confirmation.deed.empty()) return std::nullopt;
    for (const std::string place : {"catalog", "project"}) {
      const CLI::Option* flag = command.get_option_no_throw("--" + place);
      if (flag == nullptr || flag->empty()) continue;
      confirmation.deed += fmt::format(" in {} {}", place, flag->results().back());
    }
    return confirmation;
  };
}

CLI::App& Grammar::AddGroup(const std::string& name, const std::string& help) {
  CLI::App& group = *app_.add_subcommand(name, help)->require_subcommand(1);
  AddSettings(group, {"data"});
  return group;
}

}  // namespace tarn::cli
