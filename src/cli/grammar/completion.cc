#include "cli/grammar/completion.h"

#include <algorithm>
#include <map>

#include "cli/commands/name_commands.h"

namespace tarn::cli {
namespace {

// Each falls back on files. After a dot, more is to come.
const std::map<std::string, std::string>& CompletionScripts() {
  static const std::map<std::string, std::string> scripts{{"bash", R"sh(_tarn() {
  mapfile -t COMPREPLY < <("$1" __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
  [[ ${COMPREPLY[0]-} != *. ]] || compopt -o nospace
}
complete -o default -F _tarn tarn
)sh"},
                                                          {"zsh", R"sh(_tarn() {
  local -a found=(${(f)"$(${~words[1]} __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  (($#found)) || { _files; return }
  compadd -S '' -- ${(M)found:#*.}
  compadd -- ${found:#*.}
}
compdef _tarn tarn
)sh"},
                                                          {"fish", R"sh(function __tarn_complete
  set -l words (commandline -opc)
  set -l current (commandline -ct)
  set -l found ($words[1] __complete $words[2..] "$current" 2>/dev/null)
  set -q found[1]; and printf '%s\n' $found; or __fish_complete_path "$current"
end
complete -c tarn -f -a '(__tarn_complete)'
)sh"}};
  return scripts;
}

// Where the words before the last have led.
struct Position {
  const CLI::App* command;
  const CLI::Option* awaited = nullptr;  // The flag whose value is next.
  std::size_t arguments = 0;
  GivenSettings flags;
};

// bash splits words at these signs too.
std::vector<std::string> Rejoined(std::span<const std::string> pieces) {
  std::vector<std::string> words;
  bool is_open = false;
  for (const std::string& piece : pieces) {
    const bool is_sign = piece == ":" || piece == "=";
    if (words.empty() || !(is_open || is_sign)) words.emplace_back();
    words.back() += piece;
    is_open = is_sign;
  }
  if (is_open && words.back().ends_with('=')) words.back().pop_back();
  return words;
}

Position Walk(const CLI::App& root, std::span<const std::string> words) {
  Position at{&root};
  for (const std::string& word : Rejoined(words)) {
    if (at.awaited != nullptr) {
      at.flags[at.awaited->get_single_name()] = {.values = {word}};
      at.awaited = nullptr;
    } else if (word.starts_with('-')) {
      const std::size_t sign = word.find('=');
      const CLI::Option* flag = at.command->get_option_no_throw(word.substr(0, sign));
      if (flag == nullptr || flag->get_items_expected_min() == 0) continue;
      if (sign == std::string::npos) at.awaited = flag;
      if (sign != std::string::npos) at.flags[flag->get_single_name()] = {{word.substr(sign + 1)}};
    } else if (const CLI::App* inner = at.command->get_subcommand_no_throw(word)) {
      at.command = inner;
    } else {
      ++at.arguments;
    }
  }
  return at;
}

std::optional<std::string> ValueOf(const GivenSettings& flags, std::string_view name) {
  const auto found = flags.find(name);
  return found == flags.end() ? std::nullopt : std::optional(found->second.values.front());
}

}  // namespace

Invocation Complete(const CLI::App& root, std::span<const std::string> words) {
  if (words.empty()) return {};
  const std::string& typed = words.back();
  const Position at = Walk(root, words.first(words.size() - 1));
  ShowText found;
  const auto offer = [&](const std::string& word) {
    if (word.starts_with(typed)) found.text += word + "\n";
  };
  const CLI::Option* wanted = at.awaited;
  if (wanted == nullptr && typed.starts_with('-')) {
    for (const CLI::Option* flag : at.command->get_options()) {
      for (const std::string& name : flag->get_lnames()) offer("--" + name);
    }
    return {found};
  }
  if (wanted == nullptr) {
    for (const CLI::App* inner : at.command->get_subcommands({})) offer(inner->get_name());
    const auto arguments = at.command->get_options(&CLI::Option::get_positional);
    if (at.arguments < arguments.size()) wanted = arguments[at.arguments];
  }
  const std::string kind = wanted != nullptr ? wanted->get_single_name() : "";
  if (kind == "shell") {
    for (const auto& [shell, script] : CompletionScripts()) offer(shell);
  }
  if (kind != "namespace" && kind != "table" && kind != "view") return {found};
  const CatalogChoice catalog{ValueOf(at.flags, "project"), ValueOf(at.flags, "catalog")};
  return {AsAdminCommand(CompleteName{catalog, kind, typed}), at.flags};
}

void AddCompletionCommand(Grammar& grammar) {
  auto [app, shell] = grammar.Add<std::string>(
      grammar.root(), "completion", "Print a script that completes commands, flags and names",
      [](const std::string& name) { return ShowText{CompletionScripts().at(name)}; });
  app.add_option("shell", shell)->required()->check(CLI::IsMember({"bash", "fish", "zsh"}));
  app.footer("Use it as: source <(tarn completion bash)");
}

}  // namespace tarn::cli
