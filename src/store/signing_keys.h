#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "store/transaction.h"

namespace tarn::store {

// A key with which the server signs its own tokens.
struct SigningKeyRecord {
  std::string id;
  std::string secret;
  Timestamp created;
};

// Oldest first.
Result<std::vector<SigningKeyRecord>> ListSigningKeys(Transaction& tx);
Status InsertSigningKey(Transaction& tx, const SigningKeyRecord& key);
Status DeleteSigningKey(Transaction& tx, std::string_view id);

}  // namespace tarn::store
