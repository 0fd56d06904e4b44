#pragma once

#include <string>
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

}  // namespace tarn::store
