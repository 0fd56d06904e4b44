#include "cli/client/server_choice.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/text.h"
#include "cli/settings/values.h"
#include "env/routing.h"
#include "http/fetch.h"

namespace tarn::cli {
namespace {

std::optional<std::string> GivenText(const GivenSettings& given, std::string_view name) {
  const auto found = given.find(name);
  return found == given.end() ? std::nullopt : std::optional(found->second.values.front());
}

Result<std::string> ChooseCredential(GivenSettings& given) {
  if (!given.contains("token-file")) AddVariable("token", Setting::Kind::kText, given);
  AddVariable("token-file", Setting::Kind::kText, given);
  std::string credential(Trimmed(GivenText(given, "token").value_or("")));
  if (const auto file = GivenText(given, "token-file"); file && credential.empty()) {
    credential = TARN_TRY(ReadValueFile(*file, {}));
  }
  if (IsPrintable(credential)) return credential;
  return Invalid("A token is one line of text, in UTF-8");
}

Result<std::string> ChooseAuthorities(GivenSettings& given) {
  AddVariable("ca-file", Setting::Kind::kText, given);
  if (const auto file = GivenText(given, "ca-file")) return TARN_TRY(ParsePath(*file, {})).string();
  return TARN_TRY(http::FindAuthorities());
}

}  // namespace

Result<ServerChoice> ChooseServer(GivenSettings flags) {
  const bool is_local = std::ranges::any_of(std::views::keys(flags), [](const std::string& name) {
    return !std::ranges::contains(kRemoteFlags, name, &Setting::name);
  });
  if (is_local && flags.contains("server")) {
    return Invalid("--server goes with no setting of this machine's, such as --data or --config");
  }
  if (!is_local) AddVariable("server", Setting::Kind::kText, flags);
  const std::optional<std::string> typed = GivenText(flags, "server");
  if (!typed) {
    if (flags.contains("token-file") || flags.contains("ca-file")) {
      return Invalid("A token and an authority are for a --server");
    }
    return ServerChoice{.data_dir = TARN_TRY(FindDataDir(flags))};
  }
  const Result<env::ServerUrl> url = env::ParseServerUrl(Trimmed(*typed));
  if (!url) return Invalid("{}: {}", flags.at("server").origin, url.error().message);
  RemoteServer remote{.url = url->origin, .endpoint = {.address = url->address}};
  remote.credential = TARN_TRY(ChooseCredential(flags));
  if (remote.url.starts_with("https")) {
    remote.endpoint.authorities = TARN_TRY(ChooseAuthorities(flags));
  }
  return ServerChoice{.remote = std::move(remote)};
}

}  // namespace tarn::cli
