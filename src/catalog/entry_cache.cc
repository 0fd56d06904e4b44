#include "catalog/entry_cache.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include <malloc.h>

#include "base/metrics.h"

namespace tarn::catalog {
namespace {

constexpr std::size_t kLeastTrimBytes = 4 * kMiB;

const metrics::Counter kCacheHits("tarn_cache_hits_total", "Tables and views found in the cache");
const metrics::Counter kCacheEvictions("tarn_cache_evictions_total",
                                       "Tables and views dropped from the cache to make room");
const metrics::Gauge kCacheBytes("tarn_cache_bytes", "Estimated size of the cached metadata");
const metrics::Gauge kCacheEntries("tarn_cache_entries", "Cached tables and views");

}  // namespace

EntryPtr EntryCache::Find(std::string_view key) {
  const std::scoped_lock lock(mutex_);
  const auto found = index_.find(key);
  if (found == index_.end()) return nullptr;
  kCacheHits.Add();
  items_.splice(items_.begin(), items_, found->second);
  return found->second->entry;
}

void EntryCache::Set(std::vector<Item> items) {
  for (Item& item : items) item.bytes = item.entry ? item.entry->Bytes() : 0;
  Items evicted;  // Freed after the lock is released: a long history takes a while.
  std::unique_lock lock(mutex_);
  for (Item& item : items) {
    if (const auto old = index_.find(item.key); old != index_.end()) MoveOut(old->second, evicted);
    if (!item.entry) continue;
    bytes_ += item.bytes;
    items_.push_front(std::move(item));
    index_.emplace(items_.front().key, items_.begin());
  }
  while (bytes_ > max_bytes_ && items_.size() > 1) {
    untrimmed_bytes_ += items_.back().bytes;
    MoveOut(std::prev(items_.end()), evicted);
    kCacheEvictions.Add();
  }
  kCacheBytes.Set(static_cast<double>(bytes_));
  kCacheEntries.Set(static_cast<double>(items_.size()));

  // The allocator keeps freed memory for the arena that it came from, while others may be growing.
  if (untrimmed_bytes_ < std::max(max_bytes_ / 8, kLeastTrimBytes)) return;
  untrimmed_bytes_ = 0;
  lock.unlock();
  evicted.clear();
  malloc_trim(0);
}

void EntryCache::MoveOut(Items::iterator item, Items& out) {
  bytes_ -= item->bytes;
  index_.erase(item->key);
  out.splice(out.end(), items_, item);
}

}  // namespace tarn::catalog
