#include "vending/credential_cache.h"

#include <iterator>
#include <utility>

namespace tarn::vending {

CredentialCache::Outcome CredentialCache::FindOrMint(const std::string& key,
                                                     const std::function<Outcome()>& mint) {
  const auto minting = minting_.Lock({key});
  if (std::optional<Outcome> found = Find(key)) return *std::move(found);
  Outcome outcome = mint();
  const Timestamp now = clock_.Now();
  Timestamp stale = now + kFaultLife;
  if (outcome) {
    stale = now + (outcome->expires - now) / 2;
  } else if (IsRefusal(outcome.error().code)) {
    stale = now + kRefusalLife;
  }
  Add({.key = key, .outcome = outcome, .made = now, .stale = stale});
  return outcome;
}

std::optional<CredentialCache::Outcome> CredentialCache::Find(const std::string& key) {
  const Timestamp now = clock_.Now();
  const std::scoped_lock lock(mutex_);
  const auto found = by_key_.find(key);
  if (found == by_key_.end()) return std::nullopt;
  const auto item = found->second;
  // If the clock has stepped back, its age is unknown.
  if (now < item->made || now >= item->stale) {
    by_key_.erase(found);
    items_.erase(item);
    return std::nullopt;
  }
  items_.splice(items_.end(), items_, item);
  return item->outcome;
}

void CredentialCache::Add(Item item) {
  const std::scoped_lock lock(mutex_);
  if (items_.size() == kMaxCachedCredentials) {
    by_key_.erase(items_.front().key);
    items_.pop_front();
  }
  items_.push_back(std::move(item));
  by_key_.emplace(items_.back().key, std::prev(items_.end()));
}

}  // namespace tarn::vending
