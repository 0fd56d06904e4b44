#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "catalog/backend.h"
#include "iceberg/ids.h"
#include "store/entries.h"

namespace tarn::catalog {

// Files are told apart by their last segments alone. Writers make those unique, and a path that is
// spelled in some unforeseen way then still protects its file.
using FileNames = std::unordered_set<std::string>;

inline std::string LastSegment(std::string_view path) {
  return std::string(path.substr(path.rfind('/') + 1));
}

// Comes before each step of a long search, and stops it by a fault.
using Proceed = std::function<Status()>;

// The files that tables reach outside their own folders, as after `add_files`. It looks at every
// table and restorable table, and remembers what it saw, so that later calls read only new
// snapshots. Thread-safe.
class Borrowings {
 public:
  explicit Borrowings(const Backend& backend) : backend_(backend) {}

  // Of the tables but `self` whose catalogs can reach any of `folders`. A file that is missing or
  // damaged leads nowhere; a fault of the storage is a failure, as is one of `proceed`.
  Result<FileNames> Into(std::span<const std::string> folders, std::optional<store::EntryId> self,
                         const Proceed& proceed);

 private:
  struct Seen {
    std::int64_t version = -1;
    std::vector<iceberg::SnapshotId> snapshots;  // Sorted.
    std::vector<std::string> borrowed;
  };

  Status ForEachTable(
      const std::function<Status(store::CatalogId, const store::EntryRecord&)>& visit) const;
  Status Refresh(const Catalog& catalog, store::EntryRecord record, Seen& seen,
                 const Proceed& proceed) const;

  // False if something was missing or unreadable.
  Result<bool> Look(const Catalog& catalog, const store::EntryRecord& record, const Seen& before,
                    Seen& after, const Proceed& proceed) const;

  const Backend& backend_;
  std::mutex mutex_;
  std::unordered_map<store::EntryId, Seen> seen_;
};

}  // namespace tarn::catalog
