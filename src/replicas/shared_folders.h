#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>

#include "storage/local_disk.h"
#include "store/store.h"

namespace tarn::replicas {

// Tells whether a local folder is the one that the other servers know by its name. The first to
// write there leaves an empty file with a random name, and notes that in the store. Thread-safe.
class SharedFolders {
 public:
  enum class Use : std::uint8_t { kRead, kWrite };

  explicit SharedFolders(store::Store& store) : store_(store) {}

  // Fails with kIo if the file is not in `path`. A success is remembered for a few seconds. Only
  // kWrite may write to the store.
  Status Require(const std::string& name, const std::filesystem::path& path, Use use);
  Status RequireBlobs(const std::filesystem::path& path, Use use);

  // Never waits for I/O.
  bool IsKnown(const std::string& name) const;

 private:
  Result<std::string> Mark(const std::string& name, const std::filesystem::path& path);

  store::Store& store_;
  storage::LocalDisk disk_;
  mutable std::mutex mutex_;
  std::map<std::string, std::chrono::steady_clock::time_point> known_until_;
};

}  // namespace tarn::replicas
