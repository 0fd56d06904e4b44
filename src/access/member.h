#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "access/principal.h"
#include "store/transaction.h"

namespace tarn::access {

// A member as policies keep it, with its name in lower case. Refuses one that could never match.
Result<std::string> NormalizeMember(std::string_view member);

// Refuses a service account that does not exist: whoever made it later would get its rights.
Status RequireAccountExists(store::Transaction& tx, std::string_view member);

// The project that a service account's address names, whether or not either exists.
std::optional<std::string_view> ProjectOfAccount(std::string_view email);

// The members that stand for the caller, apart from the groups that the server keeps.
std::vector<std::string> MembersOf(const Principal& caller);

}  // namespace tarn::access
