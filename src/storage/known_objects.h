#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>
#include <unordered_set>
#include <utility>

namespace tarn::storage {

// Remembers the URIs of some objects that exist. Thread-safe, and never waits for I/O.
class KnownObjects {
 public:
  enum class Moment : std::uint64_t {};

  Moment Now() const {
    const std::scoped_lock lock(mutex_);
    return Moment{removals_};
  }

  // For an object that was seen to exist after `since`. Does nothing if any has been removed since,
  // as that may have been this one.
  void Add(std::string uri, Moment since) {
    const std::scoped_lock lock(mutex_);
    if (since != Moment{removals_}) return;
    if (uris_.size() >= kCapacity) uris_.clear();
    uris_.insert(std::move(uri));
  }

  // Call it after any transaction that may have removed the object, and before answering.
  void Remove(const std::string& uri) {
    const std::scoped_lock lock(mutex_);
    ++removals_;
    uris_.erase(uri);
  }

  void Clear() {
    const std::scoped_lock lock(mutex_);
    ++removals_;
    uris_.clear();
  }

  bool Contains(const std::string& uri) const {
    const std::scoped_lock lock(mutex_);
    return uris_.contains(uri);
  }

 private:
  static constexpr std::size_t kCapacity = 65'536;

  mutable std::mutex mutex_;
  std::uint64_t removals_ = 0;
  std::unordered_set<std::string> uris_;
};

}  // namespace tarn::storage
