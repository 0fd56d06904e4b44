#pragma once

#include <functional>
#include <optional>
#include <string>

#include "base/clock.h"
#include "base/result.h"
#include "cli/server/certificate_source.h"
#include "http/certificate.h"

namespace tarn::cli {

// Follows a source, and keeps the last good certificate that it gave. Not thread-safe.
class CertificateKeeper {
 public:
  // Puts a certificate to use. It is offered again if this fails.
  using Install = std::function<Status(const http::Certificate&)>;

  CertificateKeeper(CertificateSource source, Install install);

  // Installs the source's certificate unless that is already in use. A failure changes nothing.
  Status Load(Timestamp now);

  // Loads, and logs a failure if it is news, or if an operator `asked`.
  void Reload(Timestamp now, bool asked);

 private:
  Status InstallIfNew(Timestamp now);

  CertificateSource source_;
  Install install_;
  std::optional<http::PemPair> in_use_;
  std::string last_complaint_;
};

}  // namespace tarn::cli
