#include "store/signing_keys.h"

namespace tarn::store {
namespace {

SigningKeyRecord ReadSigningKey(const Row& row) {
  return {.id = row.Text(0), .secret = row.Text(1), .created = row.Time(2)};
}

}  // namespace

Result<std::vector<SigningKeyRecord>> ListSigningKeys(Transaction& tx) {
  return tx.All(ReadSigningKey, "SELECT id, secret, created_ms FROM signing_keys ORDER BY number");
}

Status InsertSigningKey(Transaction& tx, const SigningKeyRecord& key) {
  return tx.Execute("INSERT INTO signing_keys (id, secret, created_ms) VALUES (?1, ?2, ?3)", key.id,
                    key.secret, key.created);
}

Status DeleteSigningKey(Transaction& tx, std::string_view id) {
  return tx.Execute("DELETE FROM signing_keys WHERE id = ?1", id);
}

}  // namespace tarn::store
