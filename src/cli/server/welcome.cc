#include "cli/server/welcome.h"

#include <system_error>

#include "cli/commands/identity_commands.h"
#include "cli/server/certificate_source.h"
#include "env/shell.h"

namespace tarn::cli {
namespace {

using env::ShellQuote;

// As another shell can run it.
std::string CommandOf(const ServeConfig& config, std::string_view verb) {
  std::error_code error;
  const std::filesystem::path path = std::filesystem::read_symlink("/proc/self/exe", error);
  return fmt::format("{} {} --data {}", ShellQuote(error ? "tarn" : path.string()), verb,
                     ShellQuote(config.data_dir.string()));
}

// A link is a secret, and what is not a terminal is likely to be a log.
std::string ConsoleLines(const ServeConfig& config, const std::string& url, bool at_terminal) {
  if (config.no_auth) return fmt::format("The console is at {}/console/\n", url);
  const auto link = [&]() -> Result<Answer> {
    AdminClient client = TARN_TRY(AdminClient::Open({.data_dir = config.data_dir}));
    return Execute(OpenConsole(), client);
  };
  if (const Result<Answer> made = at_terminal ? link() : Invalid("")) {
    return fmt::format("To open the console, once and within {} minutes:\n  {}",
                       std::chrono::floor<std::chrono::minutes>(access::kLinkLifetime).count(),
                       made->text);
  }
  return fmt::format("For a link to the console:\n  {}\n", CommandOf(config, "console"));
}

std::string Summary(const ServeConfig& config, const std::string& url) {
  std::string text = fmt::format("Tarn " TARN_VERSION " is serving at {}", url);
  if (http::IsEveryInterface(config.server.address.host)) text += " and on every other interface";
  text += fmt::format("\nData directory: {}\n", config.data_dir.string());
  if (config.no_auth) {
    text += "Authentication is off: any user of this machine can change anything.\n";
  }
  if (!config.tls.enabled() && !http::IsLoopback(config.server.address)) {
    text += "TLS is off: whoever can watch the network can read tokens and data.\n";
  }
  if (config.jobs.enabled && !config.jobs.user) {
    text +=
        "Jobs run as the server's user: whoever may submit one can read and change everything.\n";
  }
  if (config.tls.own_authority) {
    text += fmt::format(
        "Clients must trust Tarn's own authority:\n"
        "  curl --cacert {0} {1}\n"
        "  keytool -importcert -cacerts -alias tarn -file {0}  # For Java\n",
        ShellQuote(AuthorityFile(config.data_dir).string()), ShellQuote(url + "/healthz"));
  }
  return text;
}

std::string Exports(const ServeConfig& config, const std::string& url) {
  std::string text =
      fmt::format("  export PYICEBERG_CATALOG__TARN__URI={}\n", ShellQuote(url + "/iceberg"));
  if (!config.no_auth) {
    text += fmt::format("  export PYICEBERG_CATALOG__TARN__TOKEN=\"$({})\"\n",
                        CommandOf(config, "token"));
  }
  if (config.tls.own_authority) {
    text += fmt::format("  export REQUESTS_CA_BUNDLE={}\n",
                        ShellQuote(AuthorityFile(config.data_dir).string()));
  }
  return text;
}

}  // namespace

std::string Welcome(const ServeConfig& config, const std::string& url, bool at_terminal) {
  return fmt::format(
      "{}\n{}\nFor some tables to try, in another shell:\n  {}\n\nTo connect PyIceberg:\n{}"
      "and then in Python:\n"
      "  from pyiceberg.catalog import load_catalog\n"
      "  catalog = load_catalog(\"tarn\")\n",
      Summary(config, url), ConsoleLines(config, url, at_terminal), CommandOf(config, "demo"),
      Exports(config, url));
}

}  // namespace tarn::cli
