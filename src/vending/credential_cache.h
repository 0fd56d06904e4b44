#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "base/keyed_mutex.h"
#include "storage/delegate.h"

namespace tarn::vending {

constexpr std::size_t kMaxCachedCredentials = 4096;

// What clouds have minted, each kept for the first half of its life. The least recently used go
// first. Thread-safe.
class CredentialCache {
 public:
  using Outcome = Result<storage::Credential>;

  // How long a failure stands in for another attempt.
  static constexpr std::chrono::seconds kRefusalLife{60};
  static constexpr std::chrono::seconds kFaultLife{2};

  explicit CredentialCache(const Clock& clock) : clock_(clock) {}

  // Of callers that want one key, one mints.
  Outcome FindOrMint(const std::string& key, const std::function<Outcome()>& mint);

 private:
  struct Item {
    std::string key;
    Outcome outcome;
    Timestamp made;
    Timestamp stale;
  };

  std::optional<Outcome> Find(const std::string& key);
  void Add(Item item);

  const Clock& clock_;
  KeyedMutex minting_;
  std::mutex mutex_;
  std::list<Item> items_;  // The next to go is first.
  std::unordered_map<std::string_view, std::list<Item>::iterator> by_key_;
};

}  // namespace tarn::vending
