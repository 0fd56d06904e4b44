#include "catalog/entry_cache.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/metrics.h"

namespace tarn::catalog {
namespace {

constexpr std::size_t kRecentNews = 4096;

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

EntryCache::Moment EntryCache::Now() {
  const std::scoped_lock lock(mutex_);
  return Moment{heard_};
}

void EntryCache::Set(std::vector<Item> items, Moment since) {
  for (Item& item : items) item.bytes = item.entry ? item.entry->Bytes() : 0;
  Items evicted;  // Freed after the lock is released: a long history takes a while.
  const std::scoped_lock lock(mutex_);
  for (Item& item : items) {
    if (const auto old = index_.find(item.key); old != index_.end()) MoveOut(old->second, evicted);
    if (!item.entry || IsOutdated(*item.entry, since)) continue;
    bytes_ += item.bytes;
    items_.push_front(std::move(item));
    index_.emplace(items_.front().key, items_.begin());
    by_id_.emplace(items_.front().entry->record.id, items_.begin());
  }
  while (bytes_ > max_bytes_ && items_.size() > 1) {
    MoveOut(std::prev(items_.end()), evicted);
    kCacheEvictions.Add();
  }
  kCacheBytes.Set(static_cast<double>(bytes_));
  kCacheEntries.Set(static_cast<double>(items_.size()));
}

void EntryCache::Follow(const store::News& news) {
  Items outdated;
  const std::scoped_lock lock(mutex_);
  for (const store::News::Entry& changed : news.entries) {
    for (auto [each, end] = by_id_.equal_range(changed.id); each != end;) {
      const Items::iterator item = (each++)->second;
      if (item->entry->record.version < changed.version) MoveOut(item, outdated);
    }
    ++heard_;
    recent_.push_back(changed);
    if (recent_.size() > kRecentNews) recent_.pop_front();
  }
  if (!news.incomplete) return;
  while (!items_.empty()) MoveOut(items_.begin(), outdated);
  ++heard_;
  recent_.clear();
}

bool EntryCache::IsOutdated(const Entry& entry, Moment since) const {
  const std::uint64_t count = heard_ - std::to_underlying(since);
  return count > recent_.size() ||
         std::any_of(recent_.end() - static_cast<std::ptrdiff_t>(count), recent_.end(),
                     [&](const store::News::Entry& changed) {
                       return changed.id == entry.record.id &&
                              changed.version > entry.record.version;
                     });
}

void EntryCache::MoveOut(Items::iterator item, Items& out) {
  const auto [first, last] = by_id_.equal_range(item->entry->record.id);
  by_id_.erase(std::find_if(first, last, [&](const auto& each) { return each.second == item; }));
  bytes_ -= item->bytes;
  index_.erase(item->key);
  out.splice(out.end(), items_, item);
}

}  // namespace tarn::catalog
