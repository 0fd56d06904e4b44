#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "store/transaction.h"

// Single facts that the servers must agree on, each under a name.

namespace tarn::store {

Result<std::optional<std::string>> FindMark(Transaction& tx, std::string_view name);
Status PutMark(Transaction& tx, std::string_view name, std::string_view value);

}  // namespace tarn::store
