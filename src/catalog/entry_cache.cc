#include "catalog/entry_cache.h"

#include <iterator>
#include <utility>

namespace tarn::catalog {

EntryPtr EntryCache::Find(std::string_view key) {
  const std::scoped_lock lock(mutex_);
  const auto found = index_.find(key);
  if (found == index_.end()) return nullptr;
  items_.splice(items_.begin(), items_, found->second);
  return found->second->entry;
}

void EntryCache::Set(std::vector<Item> items) {
  Items evicted;  // Freed after the lock is released: a long history takes a while.
  const std::scoped_lock lock(mutex_);
  for (Item& item : items) {
    if (const auto old = index_.find(item.key); old != index_.end()) MoveOut(old->second, evicted);
    if (!item.entry) continue;
    bytes_ += item.entry->Bytes();
    items_.push_front(std::move(item));
    index_.emplace(items_.front().key, items_.begin());
  }
  while (bytes_ > max_bytes_ && items_.size() > 1) MoveOut(std::prev(items_.end()), evicted);
}

void EntryCache::MoveOut(Items::iterator item, Items& out) {
  bytes_ -= item->entry->Bytes();
  index_.erase(item->key);
  out.splice(out.end(), items_, item);
}

}  // namespace tarn::catalog
