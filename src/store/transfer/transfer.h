#pragma once

#include <filesystem>
#include <string>

#include "base/clock.h"
#include "base/result.h"

// Whole stores, copied. A backup is a SQLite store, of the schema version that its source had.

namespace tarn::store {

// These copy one moment of a store that may be in use, into a file that exists and is empty.
Status BackUpSqlite(const std::filesystem::path& store, const std::filesystem::path& backup);
Status BackUpPostgres(const std::string& url, const std::filesystem::path& backup);

// Checks a copy of a backup, and makes it fit to serve. It forgets the deletions that were pending,
// since their files may have found a use since, and it ends the change feed's cursors.
Status Revive(const std::filesystem::path& copy, Timestamp now);

// All or nothing. Fails with kNotEmpty if the database has a catalog already.
Status CopyToPostgres(const std::filesystem::path& store, const std::string& url);

}  // namespace tarn::store
