#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "catalog/backend.h"
#include "catalog/call.h"
#include "operations/store_place.h"
#include "storage/cloud/modules.h"

namespace tarn::operations {

struct Finding {
  std::string subject;
  Status outcome;  // An error says what to fix.
};

struct EntryFindings {
  std::int64_t checked = 0;
  std::vector<Finding> problems;
  std::optional<std::int64_t> next;
};

// Whether `folder`, or the nearest one above it that exists, is on a disk with room to work in.
Status CheckRoom(std::filesystem::path folder);

// Finds what a running server's operator should fix, and changes nothing. For administrators.
// Thread-safe.
class Checker {
 public:
  Checker(const catalog::Backend& backend, StorePlace place, const storage::CloudModules& modules)
      : backend_(backend), place_(std::move(place)), modules_(modules) {}

  const catalog::Backend& backend() const { return backend_; }

  // The store, and room for it.
  Result<std::vector<Finding>> Server(const access::Principal& caller) const;

  Result<Finding> Warehouse(const catalog::Call& call) const;

  // A few seconds' worth of a catalog's tables and views. Each must have a valid metadata file, and
  // a table the manifest list of its current snapshot. `from` is 0, or an earlier `next`.
  Result<EntryFindings> Entries(const catalog::Call& call, std::int64_t from) const;

 private:
  const catalog::Backend& backend_;
  const StorePlace place_;
  const storage::CloudModules& modules_;
};

}  // namespace tarn::operations
