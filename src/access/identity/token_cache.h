#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <string_view>
#include <unordered_map>

#include "access/identity/jwt.h"

namespace tarn::access {

constexpr std::size_t kMaxCachedTokenBytes = 4 * kMiB;  // Of their text.

// Tokens that have been accepted before. A hit saves decoding and the signature's arithmetic, and
// no other check. Thread-safe.
class TokenCache {
 public:
  // Null if it is not there.
  std::shared_ptr<const Jwt> Find(std::string_view text) const {
    const std::scoped_lock lock(mutex_);
    const auto found = tokens_.find(text);
    return found == tokens_.end() ? nullptr : found->second;
  }

  // A full cache starts afresh: most of it has expired by then, and the rest is quick to verify.
  void Add(const std::shared_ptr<const Jwt>& token) {
    Tokens dropped;  // Freed outside the lock.
    const std::scoped_lock lock(mutex_);
    if (bytes_ + token->text().size() > kMaxCachedTokenBytes) {
      dropped.swap(tokens_);
      bytes_ = 0;
    }
    if (tokens_.try_emplace(token->text(), token).second) bytes_ += token->text().size();
  }

 private:
  using Tokens = std::unordered_map<std::string_view, std::shared_ptr<const Jwt>>;

  mutable std::mutex mutex_;
  Tokens tokens_;
  std::size_t bytes_ = 0;
};

}  // namespace tarn::access
