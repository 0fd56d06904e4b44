#pragma once

#include <functional>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "catalog/backend.h"
#include "iceberg/ids.h"
#include "store/entries.h"

namespace tarn::maintenance {

// Files are told apart by their last segments alone. Writers make those unique, and a path that is
// spelled in some unforeseen way then still protects its file.
using FileNames = std::unordered_set<std::string>;

inline std::string LastSegment(std::string_view path) {
  return std::string(path.substr(path.rfind('/') + 1));
}

// The files that tables reach outside their own folders, as after `add_files`. It looks at every
// table and restorable table, and remembers what it saw, so that later calls read only new
// snapshots. Thread-safe.
class Borrowings {
 public:
  explicit Borrowings(const catalog::Backend& backend) : backend_(backend) {}

  // Of the tables but `self` whose catalogs can reach any of `folders`. A file that is missing or
  // damaged leads nowhere; a fault of the storage is a failure, as is one of `proceed`.
  Result<FileNames> Into(std::span<const std::string> folders, store::EntryId self,
                         const std::function<Status()>& proceed);

 private:
  struct Seen {
    std::int64_t version = -1;
    std::vector<iceberg::SnapshotId> snapshots;  // Sorted.
    std::vector<std::string> borrowed;
  };

  Status ForEachTable(
      const std::function<Status(store::CatalogId, const store::EntryRecord&)>& visit) const;
  Status Refresh(const catalog::Catalog& catalog, store::EntryRecord record, Seen& seen) const;

  // False if something was missing.
  Result<bool> Look(const catalog::Catalog& catalog, const store::EntryRecord& record,
                    const Seen& before, Seen& after) const;

  const catalog::Backend& backend_;
  std::mutex mutex_;
  std::unordered_map<store::EntryId, Seen> seen_;
};

}  // namespace tarn::maintenance
