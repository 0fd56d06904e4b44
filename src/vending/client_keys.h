#pragma once

#include <string>
#include <string_view>

#include "storage/delegate.h"

// Credentials as the properties that Iceberg's clients read.

namespace tarn::vending {

struct Vended {
  std::string prefix;  // A folder of the table's, as its metadata spells it.
  Properties config;
  std::string_view refresh_key;  // The property that says where to get the next.
  Timestamp expires;
};

Vended ForS3(std::string prefix, const storage::Credential& credential);
Vended ForGcs(std::string prefix, const storage::Credential& credential);
Vended ForAzure(std::string prefix, const storage::Credential& credential);

// All that turns remote signing on, but for the signer's address.
Properties SigningConfig(const storage::S3Site& site);

}  // namespace tarn::vending
