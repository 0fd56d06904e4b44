#pragma once

#include "storage/durable_folders.h"
#include "storage/object_store.h"

namespace tarn::storage {

// Files on this machine. Others write to the same folders, so no symbolic link is followed anywhere
// in a path: meeting one is kForbidden. Only regular files are read. A name that is too long, or a
// file in place of a folder, is kInvalidArgument. A full or failing disk is kIo.
class LocalDisk final : public ObjectStore {
 public:
  // Without a background, BeginCreate returns only when the file is durable.
  explicit LocalDisk(Background background = nullptr) : background_(std::move(background)) {}

  Result<std::string> Read(const Location& location, std::size_t max_bytes) override;
  Status Create(const Location& location, std::string_view bytes) override;
  Result<Syncs> BeginCreate(const Location& location, std::string_view bytes) override;
  Status CreateInPieces(const Location& location, const Pieces& next) override;
  Status MakeDurable(const Location& location) override;

  // Also removes the checksum file, `.NAME.crc`, that Hadoop writes beside each of its files.
  Status Remove(const Location& location) override;

  Result<bool> Exists(const Location& location) override;
  Result<HeldPath> LocalPath(const Location& location) override;

  // A symbolic link is listed as both a file and a folder, so that whoever wants either is refused.
  Result<FolderListing> List(const Location& folder) override;

  // Asks the kernel's cache of names. Always false before Linux 5.12.
  bool KnownToExist(const Location& location) override;

 private:
  const Background background_;
  DurableFolders durable_folders_;
};

}  // namespace tarn::storage
