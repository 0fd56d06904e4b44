#include "base/keyed_mutex.h"

#include <algorithm>

namespace tarn {

KeyedMutex::Guard::Guard(KeyedMutex& owner, std::vector<std::string> keys)
    : owner_(owner), keys_(std::move(keys)) {
  std::ranges::sort(keys_);
  keys_.erase(std::ranges::unique(keys_).begin(), keys_.end());
  for (const std::string& key : keys_) owner_.Acquire(key);
}

KeyedMutex::Guard::~Guard() {
  for (const std::string& key : keys_) owner_.Release(key);
}

void KeyedMutex::Acquire(const std::string& key) {
  std::unique_lock lock(mutex_);
  Slot& slot = slots_[key];
  ++slot.users;
  lock.unlock();
  slot.mutex.lock();
}

void KeyedMutex::Release(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  const auto slot = slots_.find(key);
  slot->second.mutex.unlock();
  if (--slot->second.users == 0) slots_.erase(slot);
}

}  // namespace tarn
