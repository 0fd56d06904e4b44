#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/transaction.h"

// The blobs that belong to no object or upload. One that a run of the server has reserved may be in
// the making while that run lasts. All others are garbage, and stay so.

namespace tarn::store {

Status ReserveBlob(Transaction& tx, std::string_view id, std::string_view run);

// For the transaction that gives a reserved blob to an object or an upload.
Status ClaimBlob(Transaction& tx, std::string_view id, std::string_view run);

// Makes it garbage, unless an object has it.
Status ReleaseBlob(Transaction& tx, std::string_view id);

// In order of id. A server that is alone names the `only_run`, and all others' reservations are
// garbage. In a shared store they become so when their servers are given up.
Result<std::vector<std::string>> ListGarbage(Transaction& tx,
                                             std::optional<std::string_view> only_run,
                                             std::string_view after, std::int64_t limit);

// Once its file is gone for good.
Status ForgetBlob(Transaction& tx, std::string_view id);

}  // namespace tarn::store
