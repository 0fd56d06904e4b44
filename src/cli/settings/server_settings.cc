#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include <fmt/ranges.h>

#include "base/text.h"
#include "cli/settings/access_values.h"
#include "cli/settings/job_settings.h"
#include "cli/settings/settings.h"
#include "cli/settings/values.h"
#include "http/authority.h"
#include "store/postgres/connection.h"

// The table of settings.
namespace tarn::cli {
namespace {

using Text = std::string_view;
using Path = std::filesystem::path;
using enum Setting::Kind;

template <class Field, class T>
Status Store(Field& field, Result<T> value) {
  field = TARN_TRY(std::move(value));
  return {};
}

template <class T>
Status Choose(T& field, Text text, std::initializer_list<std::pair<Text, T>> choices) {
  for (const auto& [name, value] : choices) {
    if (!EqualsIgnoringAsciiCase(text, name)) continue;
    field = value;
    return {};
  }
  return Invalid("'{}' is not one of {}", Printable(text),
                 fmt::join(std::views::keys(choices), ", "));
}

template <http::Timeouts::Duration http::Timeouts::* kTimeout>
Status SetTimeout(Text text, const Path& /*base*/, ServeConfig& config) {
  const auto timeout = TARN_TRY(ParseDuration(text));
  if (timeout.count() == 0) return Invalid("A timeout must be longer than zero");
  config.server.timeouts.*kTimeout = timeout;
  return {};
}

constexpr auto kSettings = std::to_array<Setting>({
    {"data", "DIR", "./tarn-data", "The data directory",
     [](Text text, const Path& base, ServeConfig& config) {
       return Store(config.data_dir, ParsePath(text, base));
     }},
    {"listen", "HOST:PORT", "127.0.0.1:8181", "Where to listen; port 0 picks a free one",
     [](Text text, const Path&, ServeConfig& config) -> Status {
       const http::Address typed = TARN_TRY(http::ParseAddress(text));
       config.listen_host = typed.host;
       return Store(config.server.address, http::Resolve(typed));
     }},
    {"tls", "", "", "Serve HTTPS, with a certificate from Tarn's own authority",
     [](Text text, const Path&, ServeConfig& config) {
       return Store(config.tls.own_authority, ParseBoolean(text));
     },
     kSwitch},
    {"tls-name", "NAME", "", "Another name or IP address for that certificate; repeatable",
     [](Text text, const Path&, ServeConfig& config) -> Status {
       if (!http::IsCertifiable(text)) {
         return Invalid("'{}' is not a host name in ASCII or an IP address", Printable(text));
       }
       config.tls.names.emplace_back(text);
       return {};
     },
     kList},
    {"tls-cert", "FILE", "", "Serve HTTPS, with this chain of PEM certificates",
     [](Text text, const Path& base, ServeConfig& config) {
       return Store(config.tls.cert_file, ParseUnresolvedPath(text, base));
     }},
    {"tls-key", "FILE", "", "The PEM key of that chain, not encrypted",
     [](Text text, const Path& base, ServeConfig& config) -> Status {
       if (text.contains("-----BEGIN")) return Invalid("Give the key's file, not the key");
       return Store(config.tls.key_file, ParseUnresolvedPath(text, base));
     }},
    {"allow-plaintext", "", "", "Listen beyond loopback without TLS",
     [](Text text, const Path&, ServeConfig& config) {
       return Store(config.allow_plaintext, ParseBoolean(text));
     },
     kSwitch},
    {"project", "ID", "lakehouse", "The default project",
     [](Text text, const Path&, ServeConfig& config) -> Status {
       config.project = text;
       return {};
     }},
    {"warehouse", "URI", "", "Where its tables go; a folder in the data directory by default",
     [](Text text, const Path& base, ServeConfig& config) {
       return Store(config.warehouse, ParseLocation(text, base));
     }},
    {"storage", "KEY=VALUE", "", "A setting for its cloud; VALUE may be @FILE; repeatable",
     [](Text text, const Path& base, ServeConfig& config) {
       return AddStorageSetting(text, base, config.storage);
     },
     kList},
    {"allow-location", "URI", "", "Another place where tables may be; repeatable",
     [](Text text, const Path& base, ServeConfig& config) {
       return Store(config.allowed_locations.emplace_back(), ParseLocation(text, base));
     },
     kList},
    {"store", "URL", "sqlite", "Where the catalog's state is kept: sqlite, or postgresql://…",
     [](Text text, const Path&, ServeConfig& config) -> Status {
       if (text == "sqlite") return {};
       // The value is never repeated: it may hold a password.
       if (!text.starts_with("postgresql://") && !text.starts_with("postgres://")) {
         return Invalid("Give sqlite, or a URL that starts with postgresql://");
       }
       return store::postgres::CheckUrl(config.store.emplace(text));
     }},
    {"no-auth", "", "", "Ask for no token; only on a loopback address",
     [](Text text, const Path&, ServeConfig& config) {
       return Store(config.no_auth, ParseBoolean(text));
     },
     kSwitch},
    {"token-lifetime", "DURATION", "1h", "How long tokens are good for; at most 12h",
     [](Text text, const Path&, ServeConfig& config) {
       return Store(config.token_lifetime, ParseTokenLifetime(text));
     }},
    {"oidc", "\"issuer=URL audience=AUD\"", "",
     "An OpenID Connect provider; also takes console=true and other keys; repeatable",
     [](Text text, const Path& base, ServeConfig& config) {
       return Store(config.oidc_providers.emplace_back(), ParseOidcProvider(text, base));
     },
     kList},
    {"audit-retention", "DURATION", "30d", "How long the audit log is kept; at least 1h",
     [](Text text, const Path&, ServeConfig& config) {
       return Store(config.audit_retention, ParseAuditRetention(text));
     }},
    {"log-format", "FORMAT", "text", "How the log is written: text or json",
     [](Text text, const Path&, ServeConfig& config) {
       using enum LogFormat;
       return Choose(config.log_format, text, {{"text", kText}, {"json", kJson}});
     }},
    {"log-requests", "WHICH", "slow", "The requests to log: none, slow (over 1s) or all",
     [](Text text, const Path&, ServeConfig& config) {
       using enum http::LoggedRequests;
       return Choose(config.logged_requests, text,
                     {{"none", kNone}, {"slow", kSlow}, {"all", kAll}});
     }},
    {"keep-dropped", "DURATION", "7d", "How long a dropped table or view can be restored",
     [](Text text, const Path&, ServeConfig& config) {
       return Store(config.keep_dropped, ParseDuration(text));
     }},
    {"cache-size", "SIZE", "256MiB", "Memory for cached metadata",
     [](Text text, const Path&, ServeConfig& config) {
       return Store(config.cache_bytes, ParseSize(text));
     }},
    {"file-cache-size", "SIZE", "10GiB", "Disk for the copies of clouds' files that SQL reads",
     [](Text text, const Path&, ServeConfig& config) {
       return Store(config.file_cache_bytes, ParseSize(text));
     }},
    {"query-memory", "SIZE", "4GiB", "Memory for each SQL query; at least 128MiB",
     [](Text text, const Path&, ServeConfig& config) -> Status {
       TARN_TRY(Store(config.query.memory_bytes, ParseSize(text)));
       return config.query.memory_bytes < 128 * kMiB ? Invalid("A query needs at least 128MiB")
                                                     : Status();
     }},
    {"query-concurrency", "COUNT", "4", "How many SQL jobs run at once",
     [](Text text, const Path&, ServeConfig& config) -> Status {
       config.query.concurrency = ParseInteger<std::uint8_t>(text).value_or(0);
       return config.query.concurrency == 0 ? Invalid("Give a number from 1 to 255") : Status();
     }},
    {"query-timeout", "DURATION", "1h", "How long a SQL job may run",
     [](Text text, const Path&, ServeConfig& config) -> Status {
       TARN_TRY(Store(config.query.timeout, ParseDuration(text)));
       return config.query.timeout.count() == 0 ? Invalid("A timeout must be longer than zero")
                                                : Status();
     }},
    {"python", "FILE", "", "The Python, with sqlglot, that translates SQL; Tarn's own by default",
     [](Text text, const Path& base, ServeConfig& config) {
       return Store(config.query.python, ParseUnresolvedPath(text, base));
     }},
    {"header-timeout", "DURATION", "", "Time for a request's header to arrive",
     SetTimeout<&http::Timeouts::header>},
    {"transfer-timeout", "DURATION", "", "Time for each 64 KiB of a body or a reply",
     SetTimeout<&http::Timeouts::transfer>},
    {"idle-timeout", "DURATION", "", "How long a connection is kept between requests",
     SetTimeout<&http::Timeouts::idle>},
    {"drain-timeout", "DURATION", "", "Time for requests in flight when the server stops",
     SetTimeout<&http::Timeouts::drain>},
});

}  // namespace

std::span<const Setting> Settings() {
  static const std::vector<Setting> all = [] {
    std::vector<Setting> settings(kSettings.begin(), kSettings.end());
    settings.append_range(JobSettings());
    return settings;
  }();
  return all;
}

const Setting* FindSetting(Text name) {
  const auto found = std::ranges::find(Settings(), name, &Setting::name);
  return found == Settings().end() ? nullptr : &*found;
}

}  // namespace tarn::cli
