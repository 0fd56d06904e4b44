#include "access/identity/credentials.h"

#include <cstddef>
#include <memory>

#include <boost/json/object.hpp>
#include <boost/json/serialize.hpp>
#include <openssl/pem.h>
#include <openssl/rsa.h>

#include "base/check.h"
#include "base/crypto.h"

namespace tarn::access {
namespace {

constexpr std::size_t kRsaBits = 2048;
constexpr std::size_t kClientSecretBytes = 32;

template <class Write>
std::string WrittenBy(const Write& write) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> sink(BIO_new(BIO_s_mem()), BIO_free);
  Check(sink != nullptr && write(sink.get()) == 1);
  char* bytes = nullptr;
  const auto size = static_cast<std::size_t>(BIO_get_mem_data(sink.get(), &bytes));
  return {bytes, size};
}

}  // namespace

KeyPair NewRsaKeyPair() {
  const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(EVP_RSA_gen(kRsaBits),
                                                                EVP_PKEY_free);
  Check(key != nullptr);
  const auto write_public = [&](BIO* sink) { return PEM_write_bio_PUBKEY(sink, key.get()); };
  const auto write_private = [&](BIO* sink) {
    return PEM_write_bio_PKCS8PrivateKey(sink, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
  };
  return {.public_pem = WrittenBy(write_public), .private_pem = WrittenBy(write_private)};
}

std::string KeyFile(const store::AccountRecord& account, std::string_view key_id,
                    std::string_view private_pem, std::string_view token_uri) {
  const boost::json::object file = {
      {"type", "service_account"},     {"project_id", account.project},
      {"private_key_id", key_id},      {"private_key", private_pem},
      {"client_email", account.email}, {"client_id", account.unique_id},
      {"token_uri", token_uri},        {"universe_domain", "googleapis.com"}};
  return boost::json::serialize(file) + '\n';
}

// The prefix lets a scanner recognise one that has leaked.
std::string NewClientSecret() { return "tarn_" + Hex(RandomBytes(kClientSecretBytes)); }

std::string HashClientSecret(std::string_view secret) { return Hex(Sha256(secret)); }

}  // namespace tarn::access
