#include "store/accounts.h"

namespace tarn::store {
namespace {

std::string SelectAccounts(std::string_view clauses) {
  return fmt::format(
      "SELECT unique_id, project, email, display_name, description, disabled FROM accounts {}",
      clauses);
}

AccountRecord ReadAccount(const Row& row) {
  return {.unique_id = row.Text(0),
          .project = row.Text(1),
          .email = row.Text(2),
          .display_name = row.Text(3),
          .description = row.Text(4),
          .disabled = row.As<bool>(5)};
}

AccountKeyRecord ReadAccountKey(const Row& row) {
  return {.id = row.Text(0),
          .account_id = row.Text(1),
          .kind = row.As<KeyKind>(2),
          .verifier = row.Text(3),
          .created = row.Time(4),
          .disabled = row.As<bool>(5)};
}

std::int64_t ReadAccountCount(const Row& row) { return row.Integer(0); }

}  // namespace

Result<bool> HasAccounts(Transaction& tx, std::string_view project) {
  return tx.Any("SELECT 1 FROM accounts WHERE project = ?1 LIMIT 1", project);
}

Result<std::int64_t> CountAccounts(Transaction& tx, std::string_view project) {
  const auto count = TARN_TRY(
      tx.One(ReadAccountCount, "SELECT COUNT(*) FROM accounts WHERE project = ?1", project));
  return count.value_or(0);
}

Result<std::vector<AccountRecord>> ListAccounts(Transaction& tx, std::string_view project) {
  return tx.All(ReadAccount, SelectAccounts("WHERE project = ?1 ORDER BY email"), project);
}

Result<std::vector<AccountRecord>> ListAllAccounts(Transaction& tx) {
  return tx.All(ReadAccount, SelectAccounts("ORDER BY email"));
}

Result<std::optional<AccountRecord>> FindAccount(Transaction& tx, std::string_view email_or_id) {
  return tx.One(ReadAccount, SelectAccounts("WHERE email = ?1 OR unique_id = ?1"), email_or_id);
}

Status InsertAccount(Transaction& tx, const AccountRecord& account) {
  return tx.Execute(
      "INSERT INTO accounts (unique_id, project, email, display_name, description, disabled) "
      "VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
      account.unique_id, account.project, account.email, account.display_name, account.description,
      account.disabled);
}

Status SetAccountDisabled(Transaction& tx, std::string_view unique_id, bool disabled) {
  return tx.Execute("UPDATE accounts SET disabled = ?2 WHERE unique_id = ?1", unique_id, disabled);
}

Status DeleteAccount(Transaction& tx, std::string_view unique_id) {
  return tx.Execute("DELETE FROM accounts WHERE unique_id = ?1", unique_id);
}

Result<std::vector<AccountKeyRecord>> ListAccountKeys(Transaction& tx,
                                                      std::string_view account_id) {
  return tx.All(ReadAccountKey,
                "SELECT id, account_id, kind, verifier, created_ms, disabled FROM account_keys "
                "WHERE account_id = ?1 ORDER BY number",
                account_id);
}

Status InsertAccountKey(Transaction& tx, const AccountKeyRecord& key) {
  return tx.Execute(
      "INSERT INTO account_keys (id, account_id, kind, verifier, created_ms, disabled) "
      "VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
      key.id, key.account_id, key.kind, key.verifier, key.created, key.disabled);
}

Status SetAccountKeyDisabled(Transaction& tx, std::string_view id, bool disabled) {
  return tx.Execute("UPDATE account_keys SET disabled = ?2 WHERE id = ?1", id, disabled);
}

Status DeleteAccountKey(Transaction& tx, std::string_view id) {
  return tx.Execute("DELETE FROM account_keys WHERE id = ?1", id);
}

}  // namespace tarn::store
