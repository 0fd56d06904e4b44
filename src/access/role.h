#pragma once

#include <span>
#include <string>
#include <string_view>

#include "store/roles.h"

namespace tarn::access {

using Role = store::RoleRecord;

// Google's, with those of their permissions that bear on Tarn. In order of name.
std::span<const Role> PredefinedRoles();

// Null if there is none of that name.
const Role* FindPredefinedRole(std::string_view name);

// Every permission that a role can hold, sorted.
std::span<const std::string> KnownPermissions();

}  // namespace tarn::access
