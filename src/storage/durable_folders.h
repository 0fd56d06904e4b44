#pragma once

#include <cstddef>
#include <mutex>
#include <string>
#include <unordered_set>

namespace tarn::storage {

// Remembers the folders whose entries, all the way up, have been synced. That a folder exists
// proves nothing: an engine or another thread may have made it a moment ago. Forgetting one only
// costs a sync. Thread-safe.
class DurableFolders {
 public:
  bool Contains(const std::string& identity) const;

  // Ignores an empty identity.
  void Add(std::string identity);

 private:
  static constexpr std::size_t kCapacity = 65'536;

  mutable std::mutex mutex_;
  std::unordered_set<std::string> identities_;
};

}  // namespace tarn::storage
