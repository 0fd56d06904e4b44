#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "base/clock.h"
#include "base/result.h"
#include "cli/settings.h"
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

// Opens the authority of a claimed data directory, or creates it, and publishes its certificate.
// The source issues a certificate for this machine, and another when a third of its life is left.
Result<CertificateSource> OwnCertificate(const ServeConfig& config, Timestamp now);

// The certificate that clients of OwnCertificate must trust.
std::filesystem::path AuthorityFile(const std::filesystem::path& data_dir);

}  // namespace tarn::cli
