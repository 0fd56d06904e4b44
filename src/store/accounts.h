#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/transaction.h"

namespace tarn::store {

// A service account.
struct AccountRecord {
  std::string unique_id;  // 21 digits. An account that is made again gets another.
  std::string project;
  std::string email;
  std::string display_name;
  std::string description;
  bool disabled = false;
};

enum class KeyKind : std::uint8_t { kRsa, kClientSecret };

// What recognises one of an account's credentials. It is not enough to make one.
struct AccountKeyRecord {
  std::string id;
  std::string account_id;
  KeyKind kind = KeyKind::kRsa;
  std::string verifier;  // The public key in PEM, or the secret's SHA-256 in hexadecimal.
  Timestamp created;
  bool disabled = false;
};

Result<bool> HasAccounts(Transaction& tx, std::string_view project);
Result<std::int64_t> CountAccounts(Transaction& tx, std::string_view project);

// In order of email.
Result<std::vector<AccountRecord>> ListAccounts(Transaction& tx, std::string_view project);
Result<std::vector<AccountRecord>> ListAllAccounts(Transaction& tx);

Result<std::optional<AccountRecord>> FindAccount(Transaction& tx, std::string_view email_or_id);
Status InsertAccount(Transaction& tx, const AccountRecord& account);
Status SetAccountDisabled(Transaction& tx, std::string_view unique_id, bool disabled);

// Its keys go with it.
Status DeleteAccount(Transaction& tx, std::string_view unique_id);

// Oldest first.
Result<std::vector<AccountKeyRecord>> ListAccountKeys(Transaction& tx, std::string_view account_id);
Status InsertAccountKey(Transaction& tx, const AccountKeyRecord& key);
Status SetAccountKeyDisabled(Transaction& tx, std::string_view id, bool disabled);
Status DeleteAccountKey(Transaction& tx, std::string_view id);

}  // namespace tarn::store
