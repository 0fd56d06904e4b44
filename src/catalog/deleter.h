#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/location.h"
#include "catalog/backend.h"
#include "catalog/borrowings.h"
#include "catalog/metadata.h"
#include "store/locations.h"

namespace tarn::catalog {

// False for a table that has `gc.enabled` off: none of its files is ever deleted.
bool AllowsDeletion(const Metadata& metadata);

// The only way in which a table's files are deleted. It passes over a file that the table does not
// own, and one that a neighbour reaches: a table or view, even a dropped one, whose location equals
// or encloses one of this table's, or that has the same UUID. For one thread.
class Deleter {
 public:
  enum class Depth : std::uint8_t {
    kMetadataFiles,
    kAllFiles,
    kAllFilesOfWholeTables,  // A manifest that a live neighbour lacks counts as unreadable.
  };

  // `depth` says which files will be offered, and so how far neighbours are searched. `self` is the
  // table's row, unless it is dropped. Refuses if a neighbour cannot be read, since nothing is then
  // known to be safe, and if one of the locations is, or lies in, one that is held for the catalog
  // that it was imported from.
  static Result<Deleter> For(
      const Backend& backend, std::optional<store::EntryId> self, std::string_view uuid,
      std::span<const std::string> locations, Depth depth,
      const Proceed& proceed = [] { return Status(); });

  // Whether the file lies in one of the table's locations, and in no longer one of another's.
  Result<bool> Owns(const Location& file);

  // Whether Delete would remove the file.
  Result<bool> MayDelete(const Location& file);
  Status Delete(const Location& file);

 private:
  explicit Deleter(const Backend& backend) : backend_(backend) {}

  Result<std::vector<store::Claimant>> Neighbours(store::Transaction& tx,
                                                  std::string_view uuid) const;
  Status SpareFilesOf(const store::Claimant& neighbour, Depth depth, const Proceed& proceed);
  bool Encloses(const Location& file) const;
  Result<bool> OwnsFolder(store::Transaction& tx, const Location& folder) const;

  const Backend& backend_;
  std::set<Location> locations_;
  std::set<Location> spared_;
  std::map<Location, bool> owned_folders_;
};

}  // namespace tarn::catalog
