#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/result.h"

namespace tarn::operations {

// Where a catalog's state is kept, whether or not a server has it open.
struct StorePlace {
  std::filesystem::path private_folder;
  std::optional<std::string> url;  // PostgreSQL's; SQLite without one.

  // Fails with kNotFound if there is none.
  Result<std::filesystem::path> SqliteFile() const;

  // Into a file that exists and is empty.
  Status BackUp(const std::filesystem::path& file) const;

  // Whether a server could use it. One that is yet to be made passes.
  Status Inspect() const;
};

}  // namespace tarn::operations
