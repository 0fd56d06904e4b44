#include "cli/server/certificate_keeper.h"

#include <utility>

#include "base/log.h"

namespace tarn::cli {

CertificateKeeper::CertificateKeeper(CertificateSource source, Install install)
    : source_(std::move(source)), install_(std::move(install)) {}

Status CertificateKeeper::Load(Timestamp now) {
  return InstallIfNew(now).transform_error([&](const Error& error) {
    return Error{error.code, fmt::format("Cannot use {}: {}", source_.name, error.message)};
  });
}

void CertificateKeeper::Reload(Timestamp now, bool asked) {
  if (asked) LogInfo("Reloading the certificate");
  const Status loaded = Load(now);
  const std::string complaint = loaded ? "" : loaded.error().message;
  const bool is_news = std::exchange(last_complaint_, complaint) != complaint;
  if (!loaded && (is_news || asked)) LogWarning("Keeping the old certificate. {}", complaint);
}

Status CertificateKeeper::InstallIfNew(Timestamp now) {
  http::PemPair pair = TARN_TRY(source_.current(now));
  if (pair == in_use_) return {};
  const http::Certificate certificate = TARN_TRY(http::Certificate::Load(pair, now));
  TARN_TRY(install_(certificate));
  in_use_ = std::move(pair);
  return {};
}

}  // namespace tarn::cli
