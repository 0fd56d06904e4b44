#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "store/transaction.h"

namespace tarn::store {

// A row of the change log, which is written in the transaction that makes the change.
struct ChangeRecord {
  Timestamp at;
  std::string principal;
  std::string project;
  std::string action;    // Such as `table.commit`.
  std::string resource;  // Such as `lakehouse/shop.sales`.
  std::string detail;    // The new metadata file, or the new name.
  // Set for a request that nobody else could have sent, so that a second copy is recognised.
  std::optional<std::string> fingerprint;
};

Status AppendChange(Transaction& tx, const ChangeRecord& change);
Result<std::optional<ChangeRecord>> FindChange(Transaction& tx, std::string_view fingerprint);

// Deletes up to `limit` of the oldest changes made before `cutoff`, and returns how many.
Result<std::int64_t> PruneChanges(Transaction& tx, Timestamp cutoff, std::int64_t limit);

}  // namespace tarn::store
