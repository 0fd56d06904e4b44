#pragma once

#include <cstdint>
#include <mutex>

#include "catalog/backend.h"
#include "operations/store_place.h"
#include "storage/descriptor.h"

namespace tarn::operations {

struct Backup {
  storage::Descriptor file;  // It has no name, and so ends with this.
  std::uint64_t bytes = 0;
};

// Copies of the running server's store, for an administrator on another machine. Thread-safe.
class Backups {
 public:
  // Removes what a crash left of one.
  Backups(const catalog::Backend& backend, StorePlace place);

  // Audited. Fails with kOverloaded while another is being made.
  Result<Backup> Make(const access::Principal& caller);

 private:
  const catalog::Backend& backend_;
  const StorePlace place_;
  const std::filesystem::path draft_;
  std::mutex mutex_;
};

}  // namespace tarn::operations
