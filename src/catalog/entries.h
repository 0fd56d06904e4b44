#pragma once

#include <chrono>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "base/keyed_mutex.h"
#include "catalog/backend.h"
#include "catalog/call.h"
#include "catalog/entry.h"
#include "catalog/entry_cache.h"
#include "catalog/resolve.h"

namespace tarn::catalog {

// Reads tables and views through the cache, and keeps the cache true: whoever changes what a name
// stands for, or fills the cache for it, holds that name's lock. Every read needs the right to get
// the entry. Thread-safe.
class Entries {
 public:
  Entries(const Backend& backend, std::size_t cache_bytes)
      : backend_(backend), cache_(cache_bytes) {}

  // Fails with kNotFound if the metadata file has gone, even when the cache has its contents.
  Result<EntryPtr> Load(const Call& call, EntryKind kind, const EntryName& name);

  // What Load would return, if that is known without waiting. Otherwise null. A check of the file
  // that began after the caller `asked` is as good as its own, so waiting loads share one.
  EntryPtr LoadIfCached(const Call& call, EntryKind kind, const EntryName& name,
                        std::chrono::steady_clock::time_point asked);

  // Does not read the metadata file, so it succeeds for a damaged entry too.
  Status RequireExists(const Call& call, EntryKind kind, const EntryName& name);

  // The answer to a repeated call that once left the entry at `file`: its latest version if it
  // still has that name, or else that one.
  Result<EntryPtr> LoadSince(const Call& call, EntryKind kind, const EntryName& name,
                             const std::string& file);

  [[nodiscard]] KeyedMutex::Guard Lock(const Call& call, std::span<const EntryName> names);
  [[nodiscard]] KeyedMutex::Guard Lock(const Call& call, const EntryName& name) {
    return Lock(call, std::span(&name, 1));
  }

  void Follow(const store::News& news) { cache_.Follow(news); }
  EntryCache::Moment Now() { return cache_.Now(); }

  // These need the locks of the names concerned.
  Result<EntryPtr> LoadLocked(const Call& call, EntryKind kind, const EntryName& name);
  void Remember(std::vector<EntryCache::Item> items, EntryCache::Moment since) {
    cache_.Set(std::move(items), since);
  }
  void Forget(const Call& call, std::span<const EntryName> names);

 private:
  EntryPtr Cached(const Call& call, EntryKind kind, const EntryName& name);
  Result<FoundEntry> Resolve(const Call& call, EntryKind kind, const EntryName& name);
  Result<EntryPtr> ReadCurrent(const Call& call, EntryKind kind, const EntryName& name);
  Result<EntryPtr> Read(const Catalog& catalog, FoundEntry found);

  const Backend& backend_;
  EntryCache cache_;
  KeyedMutex names_;
};

}  // namespace tarn::catalog
