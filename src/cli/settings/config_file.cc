#include "cli/settings/config_file.h"

#include <algorithm>
#include <utility>

#include <fcntl.h>
#include <toml++/toml.h>

#include "base/text.h"
#include "cli/settings/file.h"

namespace tarn::cli {
namespace {

namespace fs = std::filesystem;
using Values = std::vector<std::string>;

Result<Values> ReadList(const toml::node& node) {
  if (const auto* one = node.as_string()) return Values{one->get()};
  const toml::array* array = node.as_array();
  if (array == nullptr || !std::ranges::all_of(*array, &toml::node::is_string)) {
    return Invalid("Expected a list of quoted strings");
  }
  Values values;
  for (const toml::node& item : *array) values.push_back(item.as_string()->get());
  return values;
}

Result<Values> ReadValues(std::string_view key, const toml::node& node) {
  const Setting* setting = FindSetting(key);
  if (setting == nullptr) {
    return Invalid("Unknown key; the keys are the flags of 'tarn serve', such as cache-size");
  }
  switch (setting->kind) {
    case Setting::Kind::kText:
      if (!node.is_string()) return Invalid("Expected a quoted string");
      return Values{node.as_string()->get()};
    case Setting::Kind::kList:
      return ReadList(node);
    case Setting::Kind::kSwitch:
      if (!node.is_boolean()) return Invalid("Expected true or false, without quotes");
      return Values{fmt::to_string(node.as_boolean()->get())};
  }
  std::unreachable();
}

Result<toml::table> ParseToml(const fs::path& path) {
  const File file = TARN_TRY(File::Open(path, O_RDONLY));
  const std::string text = TARN_TRY(file.ReadAll());
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    return Invalid("{}, line {}: Not valid TOML in UTF-8: {}", path.string(),
                   error.source().begin.line, Printable(error.description()));
  }
}

}  // namespace

Result<GivenSettings> ReadConfigFile(const fs::path& path) {
  const toml::table table = TARN_TRY(ParseToml(path));
  GivenSettings given;
  for (const auto& [key, node] : table) {
    std::string origin =
        fmt::format("{}, line {}: {}", path.string(), key.source().begin.line, Printable(key));
    Result<Values> values = ReadValues(key, node);
    if (!values) return Invalid("{}: {}", origin, values.error().message);
    given.emplace(key.str(), Given{*std::move(values), std::move(origin), path.parent_path()});
  }
  return given;
}

}  // namespace tarn::cli
