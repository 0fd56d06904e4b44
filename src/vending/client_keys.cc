#include "vending/client_keys.h"

#include <utility>

#include "base/text.h"

namespace tarn::vending {
namespace {

std::string ExpiryOf(const storage::Credential& credential) {
  return std::to_string(ToMillis(credential.expires));
}

}  // namespace

Vended ForS3(std::string prefix, const storage::Credential& credential) {
  return {.prefix = std::move(prefix),
          .config = {{"s3.access-key-id", credential.key_id},
                     {"s3.secret-access-key", credential.secret},
                     {"s3.session-token", credential.token},
                     {"s3.session-token-expires-at-ms", ExpiryOf(credential)}},
          .refresh_key = "client.refresh-credentials-endpoint",
          .expires = credential.expires};
}

Vended ForGcs(std::string prefix, const storage::Credential& credential) {
  return {.prefix = std::move(prefix),
          .config = {{"gcs.oauth2.token", credential.token},
                     {"gcs.oauth2.token-expires-at", ExpiryOf(credential)}},
          .refresh_key = "gcs.oauth2.refresh-credentials-endpoint",
          .expires = credential.expires};
}

// Java looks for the host as the location spells it. Arrow appends the plain key's value to a URL.
Vended ForAzure(std::string prefix, const storage::Credential& credential) {
  const std::string host(Split(std::string_view(prefix).substr(prefix.find('@') + 1), '/').front());
  return {.prefix = std::move(prefix),
          .config = {{"adls.sas-token." + host, credential.token},
                     {"adls.sas-token-expires-at-ms." + host, ExpiryOf(credential)},
                     {"adls.sas-token", "?" + credential.token},
                     {"adls.account-name", host.substr(0, host.find('.'))}},
          .refresh_key = "adls.refresh-credentials-endpoint",
          .expires = credential.expires};
}

// PyIceberg signs only through fsspec.
Properties SigningConfig(const storage::S3Site& site) {
  Properties config{{"s3.remote-signing-enabled", "true"},
                    {"s3.signer", "S3V4RestSigner"},
                    {"py-io-impl", "pyiceberg.io.fsspec.FsspecFileIO"}};
  if (!site.virtual_hosts) config["s3.path-style-access"] = "true";
  return config;
}

}  // namespace tarn::vending
