#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "store/postgres/connection.h"

namespace tarn::store::postgres {

// What a row of `notices` is about. Triggers write them, so no change can go without one.
enum class NoticeKind : std::uint8_t {
  kNothing,
  kEntry,
  kObject,
  kRights,
  kIdentities,
  kCatalogs,
  kBuckets,
};

// 0 for an empty database.
Result<std::size_t> SchemaVersion(Connection& connection);

// Fails once a newer Tarn has upgraded the store.
Status RequireKnownVersion(std::size_t version);

// Runs, in PostgreSQL's words, those of SQLite's `scripts` that the database has not seen, all in
// one transaction. Servers may do so at the same time.
Status Migrate(Connection& connection, std::span<const std::string_view> scripts);

}  // namespace tarn::store::postgres
