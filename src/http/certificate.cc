#include "http/certificate.h"

#include <span>
#include <vector>

#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include "base/crypto.h"
#include "http/address.h"
#include "http/openssl.h"

namespace tarn::http {
namespace {

// For TLS 1.2: forward secrecy and authenticated encryption, which all of 1.3's ciphers have.
constexpr const char* kCiphers = "ECDHE+AESGCM:ECDHE+CHACHA20";

bool Configure(SSL_CTX* context) {
  SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION | SSL_OP_IGNORE_UNEXPECTED_EOF);
  SSL_CTX_set_mode(context, SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER | SSL_MODE_RELEASE_BUFFERS);
  SSL_CTX_set_read_ahead(context, 1);
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);  // Tickets need no memory here.
  return SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION) == 1 &&
         SSL_CTX_set_cipher_list(context, kCiphers) == 1;
}

bool Install(SSL_CTX* context, std::span<const openssl::Cert> chain, EVP_PKEY* key) {
  if (SSL_CTX_use_certificate(context, chain.front().get()) != 1) return false;
  for (const openssl::Cert& issuer : chain.subspan(1)) {
    if (SSL_CTX_add1_chain_cert(context, issuer.get()) != 1) return false;
  }
  return SSL_CTX_use_PrivateKey(context, key) == 1;
}

}  // namespace

Result<Certificate> Certificate::Load(const PemPair& pem, Timestamp now) {
  const std::vector<openssl::Cert> chain = TARN_TRY(openssl::ReadCertificates(pem.chain));
  const openssl::Key key = TARN_TRY(openssl::ReadKey(pem.key));
  TARN_TRY(openssl::CheckPair(*chain.front(), *key, now));

  std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  if (!context || !Configure(context.get()) || !Install(context.get(), chain, key.get())) {
    return Invalid("The certificate cannot be used: {}", openssl::TakeReason());
  }
  return Certificate(std::move(context));
}

std::string Certificate::Pin() const {
  const X509_PUBKEY* key = X509_get_X509_PUBKEY(SSL_CTX_get0_certificate(context()));
  std::string encoded(i2d_X509_PUBKEY(key, nullptr), '\0');
  auto* out = reinterpret_cast<unsigned char*>(encoded.data());
  i2d_X509_PUBKEY(key, &out);
  return "sha256//" + Base64(Sha256(encoded));
}

Timestamp Certificate::Expiry() const {
  return openssl::ToTimestamp(X509_get0_notAfter(SSL_CTX_get0_certificate(context())));
}

std::string Certificate::HostFor(const std::string& address) const {
  X509* own = SSL_CTX_get0_certificate(context());
  if (X509_check_ip_asc(own, address.c_str(), 0) == 1) return address;
  const openssl::Owned<GENERAL_NAMES, GENERAL_NAMES_free> names(
      static_cast<GENERAL_NAMES*>(X509_get_ext_d2i(own, NID_subject_alt_name, nullptr, nullptr)));
  for (int i = 0; i < sk_GENERAL_NAME_num(names.get()); ++i) {
    const GENERAL_NAME* name = sk_GENERAL_NAME_value(names.get(), i);
    if (name->type != GEN_DNS) continue;
    const unsigned char* bytes = ASN1_STRING_get0_data(name->d.dNSName);
    std::string host(bytes, bytes + ASN1_STRING_length(name->d.dNSName));
    if (IsHostName(host)) return host;
  }
  return address;
}

}  // namespace tarn::http
