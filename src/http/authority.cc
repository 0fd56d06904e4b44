#include "http/authority.h"

#include <algorithm>
#include <vector>

#include <fmt/ranges.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include "base/crypto.h"
#include "base/text.h"
#include "http/address.h"
#include "http/openssl.h"

namespace tarn::http {
namespace {

constexpr int kSerialBits = 127;

struct Extension {
  int id;
  std::string value;  // In the syntax of OpenSSL's x509v3_config.
};

struct Profile {
  std::string common_name;
  std::chrono::days lifetime;
  std::vector<Extension> extensions;
};

struct Signer {
  X509* certificate;
  EVP_PKEY* key;
};

bool SetTime(ASN1_TIME* field, Timestamp time) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(time.time_since_epoch());
  return ASN1_TIME_set(field, seconds.count()) != nullptr;
}

bool SetRandomSerial(X509* subject) {
  const openssl::Owned<BIGNUM, BN_free> serial(BN_new());
  return serial && BN_rand(serial.get(), kSerialBits, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) == 1 &&
         BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(subject)) != nullptr;
}

bool SetCommonName(X509* subject, const std::string& name) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(name.c_str());
  return X509_NAME_add_entry_by_NID(X509_get_subject_name(subject), NID_commonName, MBSTRING_UTF8,
                                    bytes, -1, -1, 0) == 1;
}

bool Describe(X509* subject, EVP_PKEY* key, const Profile& profile, Timestamp now) {
  return X509_set_version(subject, X509_VERSION_3) == 1 && X509_set_pubkey(subject, key) == 1 &&
         SetRandomSerial(subject) && SetCommonName(subject, profile.common_name) &&
         SetTime(X509_getm_notBefore(subject), now - kBackdating) &&
         SetTime(X509_getm_notAfter(subject), now + profile.lifetime);
}

bool Sign(X509* subject, std::span<const Extension> extensions, const Signer& signer) {
  X509V3_CTX context{};
  X509V3_set_ctx(&context, signer.certificate, subject, nullptr, nullptr, 0);
  const auto add = [&](const Extension& wanted) {
    const openssl::Owned<X509_EXTENSION, X509_EXTENSION_free> extension(
        X509V3_EXT_conf_nid(nullptr, &context, wanted.id, wanted.value.c_str()));
    return extension && X509_add_ext(subject, extension.get(), -1) == 1;
  };
  // Strict verifiers want both identifiers.
  return X509_set_issuer_name(subject, X509_get_subject_name(signer.certificate)) == 1 &&
         add({NID_subject_key_identifier, "hash"}) &&
         add({NID_authority_key_identifier, "keyid:always"}) &&
         std::ranges::all_of(extensions, add) && X509_sign(subject, signer.key, EVP_sha256()) > 0;
}

std::string WrittenTo(const openssl::Bio& output) {
  char* bytes = nullptr;
  const auto length = BIO_get_mem_data(output.get(), &bytes);
  return {bytes, static_cast<std::size_t>(length)};
}

std::unexpected<Error> CannotCertify() {
  return Fail(ErrorCode::kInternal, "Cannot make a certificate: {}", openssl::TakeReason());
}

Result<PemPair> ToPem(const X509* certificate, const EVP_PKEY* key) {
  const openssl::Bio chain_pem(BIO_new(BIO_s_mem()));
  const openssl::Bio key_pem(BIO_new(BIO_s_mem()));
  if (!chain_pem || !key_pem || PEM_write_bio_X509(chain_pem.get(), certificate) != 1 ||
      PEM_write_bio_PrivateKey(key_pem.get(), key, nullptr, nullptr, 0, nullptr, nullptr) != 1) {
    return CannotCertify();
  }
  return PemPair{.chain = WrittenTo(chain_pem), .key = WrittenTo(key_pem)};
}

// Without a signer, the certificate signs itself.
Result<PemPair> Certify(const Profile& profile, const Signer* signer, Timestamp now) {
  const openssl::Key key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
  const openssl::Cert subject(X509_new());
  const Signer itself{subject.get(), key.get()};
  if (!key || !subject || !Describe(subject.get(), key.get(), profile, now) ||
      !Sign(subject.get(), profile.extensions, signer == nullptr ? itself : *signer)) {
    return CannotCertify();
  }
  return ToPem(subject.get(), key.get());
}

Result<std::string> AlternativeNames(std::span<const std::string> names) {
  std::vector<std::string> typed;
  for (const std::string& name : names) {
    if (!IsCertifiable(name)) return Invalid("No certificate can cover '{}'", Printable(name));
    typed.push_back((IsIpAddress(name) ? "IP:" : "DNS:") + name);
  }
  return fmt::to_string(fmt::join(typed, ","));
}

}  // namespace

bool IsCertifiable(std::string_view name) {
  return IsIpAddress(name) || IsHostName(name.starts_with("*.") ? name.substr(2) : name);
}

Result<PemPair> CreateAuthority(Timestamp now) {
  // A name of its own lets one trust store hold the authorities of several servers.
  return Certify({.common_name = "Tarn authority " + Hex(RandomBytes(6)),
                  .lifetime = kAuthorityLifetime,
                  .extensions = {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"},
                                 {NID_key_usage, "critical,keyCertSign,cRLSign"}}},
                 nullptr, now);
}

Result<PemPair> ParseAuthority(std::string_view pem) {
  const std::vector<openssl::Cert> chain = TARN_TRY(openssl::ReadCertificates(pem));
  const openssl::Key key = TARN_TRY(openssl::ReadKey(pem));
  return ToPem(chain.front().get(), key.get());
}

Result<PemPair> IssueCertificate(const PemPair& authority, std::span<const std::string> names,
                                 Timestamp now) {
  const std::vector<openssl::Cert> chain = TARN_TRY(openssl::ReadCertificates(authority.chain));
  const openssl::Key key = TARN_TRY(openssl::ReadKey(authority.key));
  const Signer signer{chain.front().get(), key.get()};
  TARN_TRY(openssl::CheckPair(*signer.certificate, *signer.key, now));
  const std::string covered = TARN_TRY(AlternativeNames(names));
  return Certify({.common_name = "Tarn server",
                  .lifetime = kCertificateLifetime,
                  .extensions = {{NID_basic_constraints, "critical,CA:FALSE"},
                                 {NID_key_usage, "critical,digitalSignature"},
                                 {NID_ext_key_usage, "serverAuth"},
                                 {NID_subject_alt_name, covered}}},
                 &signer, now);
}

}  // namespace tarn::http
