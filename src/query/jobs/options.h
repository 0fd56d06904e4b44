#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>

#include "base/bytes.h"

namespace tarn::query {

// What the operator can say about SQL.
struct QueryOptions {
  std::filesystem::path python;  // Empty for the one that comes with the program.
  std::size_t memory_bytes = 4096 * kMiB;
  std::size_t concurrency = 4;
  std::chrono::milliseconds timeout = std::chrono::hours(1);
};

// `home` holds the program's bin and libexec folders.
inline std::filesystem::path PythonOf(const QueryOptions& options,
                                      const std::filesystem::path& home) {
  return options.python.empty() ? home / "libexec/tarn/python" : options.python;
}

}  // namespace tarn::query
