#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "store/transaction.h"

namespace tarn::store {

// How a request with an idempotency key ended.
struct ReceiptRecord {
  std::string fingerprint;
  std::optional<ErrorCode> refusal;
  std::string body;  // The refusal's message, or what it takes to repeat the success.
};

// Each principal has keys of its own.
Result<std::optional<ReceiptRecord>> FindReceipt(Transaction& tx, std::string_view principal,
                                                 std::string_view key);
Status InsertReceipt(Transaction& tx, std::string_view principal, std::string_view key,
                     const ReceiptRecord& receipt, Timestamp now);

// Deletes up to `limit` of the oldest receipts made before `cutoff`, and returns how many.
Result<std::int64_t> PruneReceipts(Transaction& tx, Timestamp cutoff, std::int64_t limit);

}  // namespace tarn::store
