#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "store/store.h"

namespace tarn {

// The URL of a schema that is `file`'s own, in the PostgreSQL that TARN_TEST_POSTGRES names. Empty
// without that variable.
std::optional<std::string> PostgresUrlFor(const std::filesystem::path& file);

// A server's store for itself alone: the SQLite file, or its schema if there is a PostgreSQL. So
// the same tests run on both.
std::unique_ptr<store::Store> OpenTestStore(const std::filesystem::path& file);

}  // namespace tarn
