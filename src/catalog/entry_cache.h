#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <list>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "catalog/entry.h"
#include "store/peers.h"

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

  // Take one before reading or writing the store, for the Set that follows.
  enum class Moment : std::uint64_t {};
  Moment Now();

  // Readers see all of the items or none. One that news has outdated `since` is forgotten instead.
  void Set(std::vector<Item> items, Moment since);

  // Forgets what other servers have changed.
  void Follow(const store::News& news);

 private:
  using Items = std::list<Item>;

  bool IsOutdated(const Entry& entry, Moment since) const;
  void MoveOut(Items::iterator item, Items& out);

  const std::size_t max_bytes_;
  std::mutex mutex_;
  std::size_t bytes_ = 0;
  Items items_;  // Most recently used first.
  std::unordered_map<std::string_view, Items::iterator> index_;
  std::unordered_multimap<store::EntryId, Items::iterator> by_id_;
  std::uint64_t heard_ = 0;                // Counts news.
  std::deque<store::News::Entry> recent_;  // The last of it, with no gaps.
};

}  // namespace tarn::catalog
