#include "storage/durable_folders.h"

#include <utility>

namespace tarn::storage {

bool DurableFolders::Contains(const std::string& identity) const {
  const std::scoped_lock lock(mutex_);
  return identities_.contains(identity);
}

void DurableFolders::Add(std::string identity) {
  if (identity.empty()) return;
  const std::scoped_lock lock(mutex_);
  if (identities_.size() == kCapacity) identities_.clear();
  identities_.insert(std::move(identity));
}

}  // namespace tarn::storage
