#include "cli/server/serve.h"

#include <csignal>
#include <mutex>
#include <optional>
#include <utility>

#include <malloc.h>
#include <mimalloc.h>
#include <sys/resource.h>

#include "base/crypto.h"
#include "base/log.h"
#include "cli/server/certificate_keeper.h"
#include "cli/server/data_dir.h"
#include "cli/server/welcome.h"
#include "http/local_only.h"
#include "http/server.h"

namespace tarn::cli {
namespace {

constexpr std::size_t kSecretBytes = 32;
constexpr timespec kChoreInterval{.tv_sec = 1};

// Returns the signals that the server acts on, which are held from now on until it asks for them.
sigset_t PrepareSignals(const ServeConfig& config) {
  // A closed pipe or a file size limit is then an error from the write that meets it.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  if (config.tls.enabled()) sigaddset(&signals, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

void RaiseDescriptorLimit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

// Starting leaves garbage that an idle server would otherwise keep.
void ReturnFreeMemory() {
  mi_collect(/*force=*/true);
  malloc_trim(0);
}

// Where this machine reaches a server that may listen on every interface.
http::Address Reachable(http::Address address) {
  if (http::IsEveryInterface(address.host)) {
    address.host = address.host.contains(':') ? "::1" : "127.0.0.1";
  }
  return address;
}

// A server, and what the data directory tells commands about it. Keeps the two in step.
class Presence {
 public:
  Presence(DataDir& data_dir, http::Server& server, const ServeConfig& config)
      : data_dir_(data_dir),
        server_(server),
        info_{.endpoint = {.address = Reachable(server.address())},
              .url = "http://" + http::FormatAddress(Reachable(server.address())),
              .secret = Hex(RandomBytes(kSecretBytes)),
              .project = config.project} {}

  const ServerInfo& info() const { return info_; }

  // For any thread.
  std::optional<http::Certificate> certificate() const {
    const std::scoped_lock lock(mutex_);
    return certificate_;
  }

  Status Announce() {
    announced_ = true;
    return data_dir_.Announce(info_);
  }

  // Commands are told of both keys for the moment in which they may meet either.
  Status UseCertificate(const http::Certificate& certificate) {
    ServerInfo both = info_;
    both.endpoint.pins.push_back(certificate.Pin());
    if (announced_) TARN_TRY(data_dir_.Announce(both));
    server_.UseCertificate(certificate);
    {
      const std::scoped_lock lock(mutex_);
      certificate_ = certificate;
    }
    LogInfo("Serving a certificate that is valid until {}", FormatTimestamp(certificate.Expiry()));

    const auto& [host, port] = info_.endpoint.address;
    info_.url = "https://" + http::FormatAddress({certificate.HostFor(host), port});
    info_.endpoint.pins = {certificate.Pin()};
    return announced_ ? Announce() : Status();
  }

 private:
  DataDir& data_dir_;
  http::Server& server_;
  ServerInfo info_;
  bool announced_ = false;
  mutable std::mutex mutex_;
  std::optional<http::Certificate> certificate_;
};

// Empty without TLS.
Result<std::optional<CertificateKeeper>> StartTls(const ServeConfig& config,
                                                  const Authority& authority, Presence& presence) {
  if (!config.tls.enabled()) return std::nullopt;
  CertificateSource source = config.tls.own_authority ? OwnCertificate(authority, config)
                                                      : SuppliedCertificate(config.tls);
  CertificateKeeper keeper(std::move(source),
                           std::bind_front(&Presence::UseCertificate, &presence));
  TARN_TRY(keeper.Load(SystemClock().Now()));
  return keeper;
}

Result<CertificateKeeper> StartProxy(const Authority& authority, http::Server& server) {
  const auto install = [&server](const http::Certificate& certificate) {
    server.UseProxyCertificate(certificate);
    return Status();
  };
  CertificateKeeper keeper(ProxyCertificate(authority), install);
  TARN_TRY(keeper.Load(SystemClock().Now()));
  return keeper;
}

void AwaitStop(const sigset_t& signals, std::optional<CertificateKeeper>& tls,
               CertificateKeeper& proxy) {
  while (true) {
    const int signal = sigtimedwait(&signals, nullptr, &kChoreInterval);
    if (signal == SIGTERM || signal == SIGINT) return;
    FlushLog();
    if (tls) tls->Reload(SystemClock().Now(), /*asked=*/signal == SIGHUP);
    proxy.Reload(SystemClock().Now(), /*asked=*/false);
  }
}

}  // namespace

Status Serve(const ServeConfig& config, const Wiring& wiring) {
  const sigset_t signals = PrepareSignals(config);
  RaiseDescriptorLimit();
  SetLogFormat(config.log_format);

  DataDir data_dir = TARN_TRY(DataDir::Claim(config.data_dir));
  const auto server = TARN_TRY(http::Server::Listen(config.server));
  Presence presence(data_dir, *server, config);
  const Authority authority = TARN_TRY(OpenAuthority(config.data_dir, SystemClock().Now()));
  std::optional<CertificateKeeper> tls = TARN_TRY(StartTls(config, authority, presence));
  CertificateKeeper proxy = TARN_TRY(StartProxy(authority, *server));
  auto service = TARN_TRY(wiring.open_service(
      config, presence.info(),
      {authority.pair.chain, std::bind_front(&Presence::certificate, &presence)}));
  if (config.no_auth) service = http::LocalOnly(std::move(service));
  TARN_TRY(presence.Announce());
  server->Start(*service);
  wiring.streams.print(Welcome(config, presence.info().url, wiring.streams.output_is_terminal));

  ReturnFreeMemory();
  AwaitStop(signals, tls, proxy);
  LogInfo("Stopping once the requests in flight are done");
  data_dir.Withdraw();
  server->Drain();
  FlushLog();
  return {};
}

}  // namespace tarn::cli
