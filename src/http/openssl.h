#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <openssl/evp.h>
#include <openssl/x509.h>

#include "base/clock.h"
#include "base/result.h"

// What the sources of this folder share in using OpenSSL.
namespace tarn::http::openssl {

template <auto kFree>
struct Deleter {
  void operator()(auto* object) const { kFree(object); }
};

template <class T, auto kFree>
using Owned = std::unique_ptr<T, Deleter<kFree>>;

using Bio = Owned<BIO, BIO_free>;
using Key = Owned<EVP_PKEY, EVP_PKEY_free>;
using Cert = Owned<X509, X509_free>;

// Why this thread's last call failed. Empties its queue of errors.
std::string TakeReason();

// Both pass over a byte order mark, and over blocks of other kinds.
Result<std::vector<Cert>> ReadCertificates(std::string_view pem);  // At least one.
Result<Key> ReadKey(std::string_view pem);                         // Refuses an encrypted one.

// Fails unless the key is the certificate's, and the certificate is valid `now`.
Status CheckPair(const X509& certificate, const EVP_PKEY& key, Timestamp now);

Timestamp ToTimestamp(const ASN1_TIME* time);

}  // namespace tarn::http::openssl
