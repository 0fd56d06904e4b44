#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <list>
#include <mutex>
#include <string>
#include <unordered_map>
#include <utility>

#include "base/keyed_mutex.h"
#include "storage/cloud/client.h"

namespace tarn::storage {

// Local copies of files that never change, within a number of bytes. The least recently used go
// first, but none while its path is held. Thread-safe, and outlives the paths that it gives.
class FileCache {
 public:
  using Take = std::function<Status(ObjectPiece)>;
  using Download = std::function<Status(const Take&)>;

  // The folder is the cache's alone. It is emptied at the first use.
  FileCache(std::filesystem::path folder, std::uint64_t capacity_bytes)
      : folder_(std::move(folder)), capacity_bytes_(capacity_bytes) {}

  // Of callers that want one key, one downloads. Fails with kTooLarge if the held copies leave no
  // room for this one.
  Result<HeldPath> Hold(const std::string& key, const Download& download);

  // Those who hold the copy keep it.
  void Forget(const std::string& key);

 private:
  struct Copy {
    std::string path;
    std::uint64_t bytes = 0;
    std::string key;  // Empty while it is being filled, and once it is forgotten.
    int holders = 0;
  };
  using Copies = std::list<Copy>;

  HeldPath Find(const std::string& key);
  Result<HeldPath> Fetch(const std::string& key, const Download& download);

  // These need the mutex.
  Status Prepare();
  Status MakeRoom(std::uint64_t bytes);
  HeldPath Lend(Copies::iterator copy);
  void Drop(Copies::iterator copy);

  const std::filesystem::path folder_;
  const std::uint64_t capacity_bytes_;
  KeyedMutex downloads_;

  std::mutex mutex_;
  bool prepared_ = false;
  Copies held_;
  Copies idle_;  // The next to go is first.
  std::unordered_map<std::string, Copies::iterator> by_key_;
  std::uint64_t bytes_ = 0;
};

}  // namespace tarn::storage
