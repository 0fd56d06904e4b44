#include "cli/settings/settings.h"

#include <cctype>
#include <cstdlib>
#include <utility>

#include "base/text.h"
#include "cli/settings/config_file.h"

namespace tarn::cli {
namespace {

using Text = std::string_view;
using Path = std::filesystem::path;

Status AddConfigFile(GivenSettings& given) {
  AddVariable("config", Setting::Kind::kText, given);
  const auto named = given.find("config");
  if (named == given.end()) return {};
  GivenSettings in_file = TARN_TRY(ReadConfigFile(named->second.values.front()));
  given.merge(in_file);
  return {};
}

Status Apply(const Setting& setting, const GivenSettings& given, ServeConfig& config) {
  const auto found = given.find(setting.name);
  if (found == given.end()) {
    return setting.fallback.empty() ? Status() : setting.apply(setting.fallback, {}, config);
  }
  const auto& [values, origin, base] = found->second;
  for (const std::string& value : values) {
    if (value.empty()) return Invalid("{}: The value is empty", origin);
    if (const Status applied = setting.apply(value, base, config); !applied) {
      return Fail(applied.error().code, "{}: {}", origin, applied.error().message);
    }
  }
  return {};
}

Status CheckTls(const TlsConfig& tls) {
  if (tls.cert_file.empty() != tls.key_file.empty()) {
    return Invalid("--tls-cert and --tls-key go together");
  }
  if (tls.own_authority && !tls.cert_file.empty()) {
    return Invalid("--tls makes Tarn's own certificate; leave it out to use --tls-cert");
  }
  if (!tls.own_authority && !tls.names.empty()) return Invalid("--tls-name needs --tls");
  return {};
}

Status CheckExposure(const ServeConfig& config, const GivenSettings& given) {
  const http::Address& address = config.server.address;
  if (http::IsLoopback(address)) return {};
  if (config.no_auth) {
    return Invalid("{}: Authentication can be off only on a loopback address, which {} is not",
                   given.at("no-auth").origin, address.host);
  }
  if (config.tls.enabled() || config.allow_plaintext) return {};
  return Invalid(
      "{}: {} is not a loopback address, and tokens would cross the network unencrypted. Add "
      "--tls, or --tls-cert and --tls-key, or --allow-plaintext if something else protects them",
      given.at("listen").origin, address.host);
}

}  // namespace

void AddVariable(Text name, Setting::Kind kind, GivenSettings& given) {
  std::string variable = "TARN_";
  for (const char c : name) variable += c == '-' ? '_' : static_cast<char>(std::toupper(c));
  const char* value = std::getenv(variable.c_str());
  if (value == nullptr || *value == '\0') return;
  Given found{.origin = variable};
  for (const Text item :
       kind == Setting::Kind::kList ? Split(value, ',') : std::vector<Text>{value}) {
    found.values.emplace_back(item);
  }
  given.emplace(name, std::move(found));
}

Result<ServeConfig> LoadServeConfig(GivenSettings flags) {
  GivenSettings given = std::move(flags);
  for (const Setting& setting : Settings()) AddVariable(setting.name, setting.kind, given);
  TARN_TRY(AddConfigFile(given));

  ServeConfig config;
  for (const Setting& setting : Settings()) TARN_TRY(Apply(setting, given, config));
  if (config.jobs.runtime.empty()) config.jobs.runtime = config.data_dir / "runtime";
  if (config.jobs.links_address.host.empty())
    config.jobs.links_address.host = config.server.address.host;
  TARN_TRY(CheckTls(config.tls));
  TARN_TRY(CheckExposure(config, given));
  return config;
}

Result<Path> FindDataDir(GivenSettings flags) {
  const Setting& data = *FindSetting("data");
  AddVariable(data.name, data.kind, flags);
  if (!flags.contains(data.name)) TARN_TRY(AddConfigFile(flags));
  ServeConfig config;
  TARN_TRY(Apply(data, flags, config));
  return std::move(config.data_dir);
}

}  // namespace tarn::cli
