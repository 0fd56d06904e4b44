#include "cli/commands/machine_checks.h"

#include <unistd.h>

#include "access/identity/discovery.h"
#include "cli/commands/store_commands.h"
#include "cli/server/certificate_source.h"
#include "http/fetch.h"
#include "http/server.h"
#include "jobs/engines/runtime.h"
#include "query/jobs/translator.h"
#include "storage/cloud/check.h"

namespace tarn::cli {
namespace {

constexpr std::chrono::days kLeastCertificateLife{14};

Status CheckCertificate(const TlsConfig& tls) {
  const Timestamp now = SystemClock().Now();
  const http::PemPair pair = TARN_TRY(SuppliedCertificate(tls).current(now));
  const Timestamp expiry = TARN_TRY(http::Certificate::Load(pair, now)).Expiry();
  if (expiry > now + kLeastCertificateLife) return {};
  return Invalid("It expires at {}. Renew it", FormatTimestamp(expiry));
}

Status CheckIssuer(const access::OidcProvider& provider) {
  TARN_TRY(access::CheckProvider(provider));
  TARN_TRY(access::DiscoverKeys(&http::Fetch, provider.issuer));
  if (provider.console) TARN_TRY(access::DiscoverSignIn(&http::Fetch, provider.issuer));
  return {};
}

Status CheckPrograms(const ServeConfig& config) {
  const std::filesystem::path home = ProgramHome();
  for (const char* program : {"bin/tarn-worker", "bin/tarn-supervisor"}) {
    if (::access((home / program).c_str(), X_OK) != 0) {
      return Invalid("{} cannot be run. Unpack the whole package again", (home / program).string());
    }
  }
  return query::CheckPython(query::PythonOf(config.query, home));
}

Status CheckPlace(const ServeConfig& config, std::string_view typed) {
  const Location place = TARN_TRY(Location::Parse(typed));
  const storage::CloudModules modules{.folder = ProgramHome() / "libexec/tarn",
                                      .authorities = http::FindAuthorities().value_or("")};
  TARN_TRY(storage::CheckWarehouse(modules, config.storage, place));
  return place.is_local() ? operations::CheckRoom(place.path()) : Status();
}

Status CheckEngines(const jobs::JobOptions& options) {
  if (!jobs::FindRuntime(options.runtime).spark_home.empty()) return {};
  return Invalid("{} has no Spark. Run `tarn runtime install`", options.runtime.string());
}

}  // namespace

std::vector<operations::Finding> CheckFiles(const ServeConfig& config) {
  std::vector<operations::Finding> findings;
  if (!config.tls.cert_file.empty()) {
    findings.emplace_back("certificate " + config.tls.cert_file.string(),
                          CheckCertificate(config.tls));
  }
  for (const access::OidcProvider& provider : config.oidc_providers) {
    findings.emplace_back("identity provider " + provider.issuer, CheckIssuer(provider));
  }
  if (config.jobs.enabled) findings.emplace_back("engines for jobs", CheckEngines(config.jobs));
  return findings;
}

std::vector<operations::Finding> CheckStart(const ServeConfig& config) {
  const bool is_new = !config.store && !StoreOf(config).SqliteFile();
  std::vector<operations::Finding> findings{
      {"address " + http::FormatAddress(config.server.address),
       http::Server::Listen(config.server).transform([](const auto& /*server*/) {})},
      {"data directory " + config.data_dir.string(),
       CheckPlace(config, PrivateFolder(config.data_dir).string())},
      {is_new ? "no store yet: `tarn serve` would make an empty one" : "store",
       StoreOf(config).Inspect()},
      {"programs for SQL and jobs", CheckPrograms(config)}};
  if (config.warehouse) {
    findings.emplace_back("warehouse " + *config.warehouse, CheckPlace(config, *config.warehouse));
  }
  return findings;
}

}  // namespace tarn::cli
