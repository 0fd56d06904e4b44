#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "base/clock.h"
#include "base/result.h"
#include "cli/settings/settings.h"
#include "http/certificate.h"

namespace tarn::cli {

// Where a server's certificate comes from.
struct CertificateSource {
  std::string name;  // As errors give it.
  // The pair to serve at that time. Cheap while that stays the same.
  std::function<Result<http::PemPair>(Timestamp now)> current;
};

// Reads the two files anew each time.
CertificateSource SuppliedCertificate(const TlsConfig& tls);

// The server's own certificate authority.
struct Authority {
  std::string name;  // As errors give it.
  http::PemPair pair;
};

// Opens the authority of a claimed data directory, or creates it, and publishes its certificate.
Result<Authority> OpenAuthority(const std::filesystem::path& data_dir, Timestamp now);

// Each source issues a certificate, and another when a third of its life is left: one for this
// machine, and one for the hosts that the proxy stands in for.
CertificateSource OwnCertificate(const Authority& authority, const ServeConfig& config);
CertificateSource ProxyCertificate(const Authority& authority);

// Where the authority's certificate is published.
std::filesystem::path AuthorityFile(const std::filesystem::path& data_dir);

}  // namespace tarn::cli
