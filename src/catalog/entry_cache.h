#pragma once

#include <cstddef>
#include <list>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "catalog/entry.h"

namespace tarn::catalog {

// The most recently used entries that fit in a number of bytes. The newest stays even if it alone
// exceeds them, since it would have to be in memory for each use anyway. Thread-safe.
class EntryCache {
 public:
  struct Item {
    std::string key;
    EntryPtr entry;         // Null to forget the key.
    std::size_t bytes = 0;  // Set by the cache.
  };

  explicit EntryCache(std::size_t max_bytes) : max_bytes_(max_bytes) {}

  // Null if absent.
  EntryPtr Find(std::string_view key);

  // Readers see all of the items or none.
  void Set(std::vector<Item> items);

 private:
  using Items = std::list<Item>;

  void MoveOut(Items::iterator item, Items& out);

  const std::size_t max_bytes_;
  std::mutex mutex_;
  std::size_t bytes_ = 0;
  std::size_t untrimmed_bytes_ = 0;  // Evicted since memory was last given back to the system.
  Items items_;                      // Most recently used first.
  std::unordered_map<std::string_view, Items::iterator> index_;
};

}  // namespace tarn::catalog
