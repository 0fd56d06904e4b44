#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "access/principal.h"

namespace tarn::access {

constexpr std::size_t kMaxPrincipalBytes = 320;

// Who a credential speaks for, and what that rests on.
struct Subject {
  Principal principal;
  std::string account_id;  // Set for a service account.
  std::string key_id;      // Set if one of that account's keys or secrets was shown.
};

// `text` in lower case; empty if it is blank, unprintable or too long. Only ASCII letters change,
// because Unicode's rules would turn other people's names into those of existing principals.
std::optional<std::string> PrincipalName(std::string_view text);

}  // namespace tarn::access
