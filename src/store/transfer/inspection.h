#pragma once

#include <filesystem>
#include <string>

#include "base/result.h"

// These find out whether a server could use a store, which may be in use. They change nothing.

namespace tarn::store {

// Reads all of the file, which must exist.
Status InspectSqlite(const std::filesystem::path& file);

// Of any version of Tarn.
bool IsWholeBackup(const std::filesystem::path& file);

Status InspectPostgres(const std::string& url);

}  // namespace tarn::store
