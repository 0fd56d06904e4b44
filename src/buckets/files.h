#pragma once

#include "buckets/objects.h"
#include "storage/object_store.h"

namespace tarn::buckets {

// Objects as the catalog's files, with no check of rights. All that follows `gs://bucket/` is the
// object's name, escapes and all. Only Read and Exists may be called inside a Write of the store.
class Files final : public storage::ObjectStore {
 public:
  Files(Objects& objects, KnownObjects& known) : objects_(objects), known_(known) {}

  Result<std::string> Read(const Location& location, std::size_t max_bytes) override;
  Status Create(const Location& location, std::string_view bytes) override;
  Status CreateInPieces(const Location& location, const storage::Pieces& next) override;
  Status Remove(const Location& location) override;
  Result<bool> Exists(const Location& location) override;
  Result<storage::FolderListing> List(const Location& folder) override;
  Result<storage::HeldPath> LocalPath(const Location& location) override;

  // True for files that were lately made, read or found through this class.
  bool KnownToExist(const Location& location) override { return known_.Contains(location.uri()); }

 private:
  Objects& objects_;
  KnownObjects& known_;
  const access::Principal caller_ = access::Principal::Administrator();
};

}  // namespace tarn::buckets
