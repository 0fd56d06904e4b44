#pragma once

#include <string>
#include <string_view>

#include "store/accounts.h"

namespace tarn::access {

struct KeyPair {
  std::string public_pem;
  std::string private_pem;  // PKCS #8, the only form that Google's Java library reads.
};

KeyPair NewRsaKeyPair();

// The JSON that Google's libraries take as a service account's key.
std::string KeyFile(const store::AccountRecord& account, std::string_view key_id,
                    std::string_view private_pem, std::string_view token_uri);

std::string NewClientSecret();

// A secret is 256 random bits, so a salt or a slow hash would add nothing.
std::string HashClientSecret(std::string_view secret);

}  // namespace tarn::access
