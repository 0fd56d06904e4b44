#include "replicas/shared_disk.h"

namespace tarn::replicas {

using enum SharedFolders::Use;

Result<std::string> SharedDisk::Read(const Location& location, std::size_t max_bytes) {
  TARN_TRY(Require(location, kRead));
  return disk_.Read(location, max_bytes);
}

Status SharedDisk::Create(const Location& location, std::string_view bytes) {
  TARN_TRY(Require(location, kWrite));
  return disk_.Create(location, bytes);
}

Status SharedDisk::CreateInPieces(const Location& location, const storage::Pieces& next) {
  TARN_TRY(Require(location, kWrite));
  return disk_.CreateInPieces(location, next);
}

// A table may be registered where Tarn cannot write, and then no marker can be left.
Status SharedDisk::MakeDurable(const Location& location) {
  if (!Require(location, kWrite)) TARN_TRY(Require(location, kRead));
  return disk_.MakeDurable(location);
}

Status SharedDisk::Remove(const Location& location) {
  TARN_TRY(Require(location, kRead));
  return disk_.Remove(location);
}

Result<bool> SharedDisk::Exists(const Location& location) {
  TARN_TRY(Require(location, kRead));
  return disk_.Exists(location);
}

Result<storage::FolderListing> SharedDisk::List(const Location& folder) {
  TARN_TRY(Require(folder, kRead));
  return disk_.List(folder);
}

Result<storage::HeldPath> SharedDisk::LocalPath(const Location& location) {
  TARN_TRY(Require(location, kRead));
  return disk_.LocalPath(location);
}

bool SharedDisk::KnownToExist(const Location& location) {
  const std::optional<storage::Root> root = RootOf(location);
  return root && folders_.IsKnown(root->spelled.uri()) && disk_.KnownToExist(location);
}

// The innermost, since that may be a mount of its own.
std::optional<storage::Root> SharedDisk::RootOf(const Location& location) const {
  std::optional<storage::Root> innermost;
  for (const catalog::CatalogPtr& catalog : registry_.List()) {
    for (const storage::Root& root : catalog->fence.roots()) {
      if (root.real.Contains(location) && (!innermost || innermost->real < root.real)) {
        innermost = root;
      }
    }
  }
  return innermost;
}

Status SharedDisk::Require(const Location& location, SharedFolders::Use use) {
  const std::optional<storage::Root> root = RootOf(location);
  return root ? folders_.Require(root->spelled.uri(), root->real.path(), use) : Status();
}

}  // namespace tarn::replicas
