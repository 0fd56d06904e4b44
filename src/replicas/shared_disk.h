#pragma once

#include <optional>

#include "catalog/registry.h"
#include "replicas/shared_folders.h"

namespace tarn::replicas {

// Local disk, but only where a warehouse or an allowed location is the same folder as the other
// servers'. Elsewhere a commit would be theirs to lose, and their files would seem to be missing.
class SharedDisk final : public storage::ObjectStore {
 public:
  SharedDisk(storage::ObjectStore& disk, SharedFolders& folders, const catalog::Registry& registry)
      : disk_(disk), folders_(folders), registry_(registry) {}

  Result<std::string> Read(const Location& location, std::size_t max_bytes) override;
  Status Create(const Location& location, std::string_view bytes) override;
  Status CreateInPieces(const Location& location, const storage::Pieces& next) override;
  Status MakeDurable(const Location& location) override;
  Status Remove(const Location& location) override;
  Result<bool> Exists(const Location& location) override;
  Result<storage::FolderListing> List(const Location& folder) override;
  Result<storage::HeldPath> LocalPath(const Location& location) override;
  bool KnownToExist(const Location& location) override;

 private:
  std::optional<storage::Root> RootOf(const Location& location) const;
  Status Require(const Location& location, SharedFolders::Use use);

  storage::ObjectStore& disk_;
  SharedFolders& folders_;
  const catalog::Registry& registry_;
};

}  // namespace tarn::replicas
