#include "cli/serve.h"

#include <algorithm>
#include <cctype>
#include <csignal>
#include <system_error>

#include <sys/resource.h>

#include "base/crypto.h"
#include "base/log.h"
#include "cli/data_dir.h"
#include "http/server.h"

namespace tarn::cli {
namespace {

constexpr std::size_t kSecretBytes = 32;

// Returns the signals that stop the server, which wait from now on for sigwait.
sigset_t PrepareSignals() {
  // A closed pipe or a file size limit is then an error from the write that meets it.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  sigset_t stop;
  sigemptyset(&stop);
  sigaddset(&stop, SIGTERM);
  sigaddset(&stop, SIGINT);
  pthread_sigmask(SIG_BLOCK, &stop, nullptr);
  return stop;
}

void RaiseDescriptorLimit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

// Where this machine reaches a server that may listen on every interface.
http::Address Reachable(http::Address address) {
  if (address.host == "0.0.0.0") address.host = "127.0.0.1";
  if (address.host == "::") address.host = "::1";
  return address;
}

std::string ShellQuote(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("/._-:").contains(static_cast<char>(c));
  };
  if (std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
  return quoted + "'";
}

std::string ThisProgram() {
  std::error_code error;
  const std::filesystem::path path = std::filesystem::read_symlink("/proc/self/exe", error);
  return error ? "tarn" : path.string();
}

std::string Welcome(const ServeConfig& config, const http::Address& bound, const std::string& url) {
  std::string text = fmt::format("Tarn " TARN_VERSION " is serving at {}", url);
  if (bound != Reachable(bound)) text += " and on every other interface";
  text += fmt::format("\nData directory: {}\n", config.data_dir.string());
  if (config.no_auth)
    text += "Authentication is off: any user of this machine can change anything.\n";

  text += fmt::format(
      "\nTo connect PyIceberg, in another shell:\n"
      "  export PYICEBERG_CATALOG__TARN__URI={}\n",
      ShellQuote(url + "/iceberg"));
  if (!config.no_auth) {
    text += fmt::format("  export PYICEBERG_CATALOG__TARN__TOKEN=\"$({} token --data {})\"\n",
                        ShellQuote(ThisProgram()), ShellQuote(config.data_dir.string()));
  }
  return text +
         "and then in Python:\n"
         "  from pyiceberg.catalog import load_catalog\n"
         "  catalog = load_catalog(\"tarn\")\n";
}

}  // namespace

Status Serve(const ServeConfig& config, const Wiring& wiring) {
  const sigset_t stop = PrepareSignals();
  RaiseDescriptorLimit();

  DataDir data_dir = TARN_TRY(DataDir::Claim(config.data_dir));
  const auto server = TARN_TRY(http::Server::Listen(config.server));
  const ServerInfo info{.address = Reachable(server->address()),
                        .secret = Hex(RandomBytes(kSecretBytes)),
                        .project = config.project};
  const auto service = TARN_TRY(wiring.open_service(config, info.secret));
  TARN_TRY(data_dir.Announce(info));
  server->Start(*service);
  wiring.print(Welcome(config, server->address(), info.url()));

  int signal = 0;
  sigwait(&stop, &signal);
  LogInfo("Stopping once the requests in flight are done");
  data_dir.Withdraw();
  server->Drain();
  return {};
}

}  // namespace tarn::cli
