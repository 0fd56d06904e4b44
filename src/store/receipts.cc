#include "store/receipts.h"

namespace tarn::store {
namespace {

ReceiptRecord ReadReceipt(const Row& row) {
  return {.fingerprint = row.Text(0),
          .refusal = row.IsNull(1) ? std::nullopt : std::optional(row.As<ErrorCode>(1)),
          .body = row.Text(2)};
}

}  // namespace

Result<std::optional<ReceiptRecord>> FindReceipt(Transaction& tx, std::string_view principal,
                                                 std::string_view key) {
  return tx.One(ReadReceipt,
                "SELECT fingerprint, refusal, body FROM receipts WHERE key = ?1 AND principal = ?2",
                key, principal);
}

Status InsertReceipt(Transaction& tx, std::string_view principal, std::string_view key,
                     const ReceiptRecord& receipt, Timestamp now) {
  return tx.Execute(
      "INSERT INTO receipts (key, principal, fingerprint, refusal, body, at_ms) "
      "VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
      key, principal, receipt.fingerprint, receipt.refusal, receipt.body, now);
}

Result<std::int64_t> PruneReceipts(Transaction& tx, Timestamp cutoff, std::int64_t limit) {
  return tx.Count(
      "DELETE FROM receipts WHERE id IN (SELECT id FROM receipts ORDER BY id LIMIT ?2) "
      "AND at_ms < ?1",
      cutoff, limit);
}

}  // namespace tarn::store
