#pragma once

#include <span>
#include <string_view>

#include "base/result.h"
#include "store/sqlite/connection.h"

namespace tarn::store::sqlite {

// Script N takes the schema from version N to N + 1. A released script never changes.
std::span<const std::string_view> Migrations();

// Runs the scripts that the database has not seen, all in one transaction. Refuses, and leaves
// untouched, a database that has seen more.
Status Migrate(Connection& connection, std::span<const std::string_view> scripts);

}  // namespace tarn::store::sqlite
