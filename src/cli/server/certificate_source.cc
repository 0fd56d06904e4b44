#include "cli/server/certificate_source.h"

#include <algorithm>
#include <array>
#include <climits>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

#include "cli/server/data_dir.h"
#include "cli/settings/file.h"
#include "http/authority.h"
#include "http/proxy.h"

namespace tarn::cli {
namespace {

namespace fs = std::filesystem;

constexpr auto kRenewalAge = http::kCertificateLifetime * 2 / 3;
constexpr fs::perms kOwnerOnly = fs::perms::owner_read | fs::perms::owner_write;
constexpr fs::perms kReadableByAll = kOwnerOnly | fs::perms::group_read | fs::perms::others_read;

// Does not wait for a pipe's writer: the thread that reloads also stops the server.
Result<std::string> ReadPem(const fs::path& path) {
  return File::Open(path, O_RDONLY | O_NONBLOCK).and_then(&File::ReadAll);
}

// One file holds both halves, so that no crash leaves one without the other.
Result<http::PemPair> ReadOrCreateAuthority(const fs::path& path, Timestamp now) {
  const Result<std::string> kept = ReadPem(path);
  if (!FailedWith(kept, ErrorCode::kNotFound)) return kept.and_then(http::ParseAuthority);
  http::PemPair authority = TARN_TRY(http::CreateAuthority(now));
  TARN_TRY(ReplaceFile(path, authority.chain + authority.key, kOwnerOnly));
  return authority;
}

std::vector<std::string> NamesToCover(const ServeConfig& config) {
  std::array<char, HOST_NAME_MAX + 1> host_name{};
  gethostname(host_name.data(), host_name.size() - 1);
  std::vector<std::string> names{"localhost",      "127.0.0.1",        "::1",
                                 host_name.data(), config.listen_host, config.server.address.host};
  names.append_range(config.tls.names);
  std::erase_if(names, [](const std::string& name) {
    return http::IsEveryInterface(name) || !http::IsCertifiable(name);
  });
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

class Renewer {
 public:
  Renewer(http::PemPair authority, std::vector<std::string> names)
      : authority_(std::move(authority)), names_(std::move(names)) {}

  Result<http::PemPair> operator()(Timestamp now) {
    const bool clock_went_back = now < issued_at_ - http::kBackdating;
    if (issued_.chain.empty() || now >= issued_at_ + kRenewalAge || clock_went_back) {
      issued_ = TARN_TRY(http::IssueCertificate(authority_, names_, now));
      issued_at_ = now;
    }
    return issued_;
  }

 private:
  http::PemPair authority_;
  std::vector<std::string> names_;
  http::PemPair issued_;
  Timestamp issued_at_;
};

}  // namespace

CertificateSource SuppliedCertificate(const TlsConfig& tls) {
  return {.name = fmt::format("{} with the key {}", tls.cert_file.string(), tls.key_file.string()),
          .current = [tls](Timestamp /*now*/) -> Result<http::PemPair> {
            http::PemPair pair;
            pair.chain = TARN_TRY(ReadPem(tls.cert_file));
            pair.key = TARN_TRY(ReadPem(tls.key_file));
            return pair;
          }};
}

Result<Authority> OpenAuthority(const fs::path& data_dir, Timestamp now) {
  const fs::path path = PrivateFolder(data_dir) / "authority.pem";
  std::string name = "the authority " + path.string();
  Result<http::PemPair> authority = ReadOrCreateAuthority(path, now);
  if (!authority) {
    return Fail(authority.error().code, "Cannot use {}: {}", name, authority.error().message);
  }
  TARN_TRY(ReplaceFile(AuthorityFile(data_dir), authority->chain, kReadableByAll));
  return Authority{.name = std::move(name), .pair = *std::move(authority)};
}

CertificateSource OwnCertificate(const Authority& authority, const ServeConfig& config) {
  return {.name = authority.name, .current = Renewer(authority.pair, NamesToCover(config))};
}

CertificateSource ProxyCertificate(const Authority& authority) {
  std::vector<std::string> hosts(http::kProxiedHosts.begin(), http::kProxiedHosts.end());
  return {.name = authority.name, .current = Renewer(authority.pair, std::move(hosts))};
}

fs::path AuthorityFile(const fs::path& data_dir) { return data_dir / "ca.pem"; }

}  // namespace tarn::cli
