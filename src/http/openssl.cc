#include "http/openssl.h"

#include <ctime>
#include <utility>

#include <openssl/err.h>
#include <openssl/pem.h>

namespace tarn::http::openssl {
namespace {

Bio OpenPem(std::string_view pem) {
  ERR_clear_error();
  return Bio(BIO_new_mem_buf(pem.empty() ? "" : pem.data(), static_cast<int>(pem.size())));
}

// Without a callback, OpenSSL would ask on the terminal.
int DeclinePassword(char* /*buffer*/, int /*size*/, int /*writing*/, void* asked) {
  if (asked != nullptr) *static_cast<bool*>(asked) = true;
  return -1;
}

}  // namespace

std::string TakeReason() {
  const char* reason = ERR_reason_error_string(ERR_peek_error());
  ERR_clear_error();
  return reason == nullptr ? "unknown error" : reason;
}

Result<std::vector<Cert>> ReadCertificates(std::string_view pem) {
  const Bio input = OpenPem(pem);
  std::vector<Cert> chain;
  while (Cert next{PEM_read_bio_X509(input.get(), nullptr, DeclinePassword, nullptr)}) {
    chain.push_back(std::move(next));
  }
  if (ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE) {
    return Invalid("Certificate {} of the chain is damaged: {}", chain.size() + 1, TakeReason());
  }
  ERR_clear_error();
  if (chain.empty()) return Invalid("There is no certificate in PEM form");
  return chain;
}

Result<Key> ReadKey(std::string_view pem) {
  bool encrypted = false;
  Key key(PEM_read_bio_PrivateKey(OpenPem(pem).get(), nullptr, DeclinePassword, &encrypted));
  ERR_clear_error();
  if (encrypted) return Invalid("The key is encrypted; 'openssl pkey' writes a plain copy");
  if (!key) return Invalid("There is no private key in PEM form");
  return key;
}

Status CheckPair(const X509& certificate, const EVP_PKEY& key, Timestamp now) {
  if (X509_check_private_key(&certificate, &key) != 1) {
    return Invalid("The key does not match the first certificate: {}", TakeReason());
  }
  const Timestamp start = ToTimestamp(X509_get0_notBefore(&certificate));
  const Timestamp end = ToTimestamp(X509_get0_notAfter(&certificate));
  if (now < start) return Invalid("The certificate is not valid until {}", FormatTimestamp(start));
  if (now > end) return Invalid("The certificate expired at {}", FormatTimestamp(end));
  return {};
}

Timestamp ToTimestamp(const ASN1_TIME* time) {
  std::tm fields{};
  ASN1_TIME_to_tm(time, &fields);
  return Timestamp(std::chrono::seconds(timegm(&fields)));
}

}  // namespace tarn::http::openssl
