#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "access/identity/options.h"
#include "base/log.h"
#include "base/properties.h"
#include "base/result.h"
#include "http/options.h"
#include "jobs/model/options.h"
#include "query/jobs/options.h"

namespace tarn::cli {

// At most one of the two kinds: Tarn's own authority, or both files.
struct TlsConfig {
  bool own_authority = false;
  std::vector<std::string> names;  // For the authority to cover, beside this machine's.
  std::filesystem::path cert_file;
  std::filesystem::path key_file;

  bool enabled() const { return own_authority || !cert_file.empty(); }
};

// What `tarn serve` runs with. Paths are absolute, and the address is resolved.
struct ServeConfig {
  std::filesystem::path data_dir;
  std::optional<std::string> store;  // PostgreSQL's URL; SQLite without one.
  std::string project;
  std::optional<std::string> warehouse;
  std::vector<std::string> allowed_locations;
  Properties storage;
  std::size_t cache_bytes = 0;
  std::size_t file_cache_bytes = 0;
  bool no_auth = false;
  std::chrono::seconds token_lifetime{};
  std::chrono::milliseconds audit_retention{};
  std::chrono::milliseconds keep_dropped{};
  LogFormat log_format{};
  http::LoggedRequests logged_requests{};
  std::vector<access::OidcProvider> oidc_providers;
  query::QueryOptions query;
  jobs::JobOptions jobs;
  std::string listen_host;  // As it was typed.
  http::ServerOptions server;
  TlsConfig tls;
  bool allow_plaintext = false;
};

// A flag, which is also a variable and a key of the configuration file.
struct Setting {
  enum class Kind : std::uint8_t { kText, kList, kSwitch };

  std::string_view name;
  std::string_view value_name;
  std::string_view fallback;  // Empty if there is none, or if ServeConfig has its own.
  std::string_view help;
  Status (*apply)(std::string_view text, const std::filesystem::path& base, ServeConfig& config);
  Kind kind = Kind::kText;
};

std::span<const Setting> Settings();

// Null if there is none of that name.
const Setting* FindSetting(std::string_view name);

// What one source says about one setting.
struct Given {
  std::vector<std::string> values;  // One, unless the setting is a list.
  std::string origin;               // As an error names it.
  std::filesystem::path base;       // What paths are relative to; empty for the working directory.
};
using GivenSettings = std::map<std::string, Given, std::less<>>;

// Adds what the variable of a setting says, unless a flag has said otherwise.
void AddVariable(std::string_view name, Setting::Kind kind, GivenSettings& given);

// Takes each setting from the flags, else its variable, else the file, else its default. `config`
// among the flags names the file.
Result<ServeConfig> LoadServeConfig(GivenSettings flags);

// The same for the one setting that other commands need.
Result<std::filesystem::path> FindDataDir(GivenSettings flags);

}  // namespace tarn::cli
