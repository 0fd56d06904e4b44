#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/result.h"
#include "storage/descriptor.h"
#include "storage/object_store.h"

namespace tarn::storage {

// An open local folder. Every call goes one step from its descriptor and refuses a symbolic link
// with kForbidden, so swapping a link into the path cannot redirect it. A `name` is one segment.
class Folder {
 public:
  static Result<Folder> Root();

  // A short cut, which gives no reason when it fails.
  static std::optional<Folder> OpenAtOnce(const std::string& path);

  Result<Folder> OpenFolder(const std::string& name) const;

  // Succeeds if the name is taken, since another thread may be making the same folder.
  Status MakeFolder(const std::string& name) const;

  // Fails with kInvalidArgument if `name` is anything but a regular file.
  Result<std::string> ReadFile(const std::string& name, std::size_t max_bytes) const;

  // Makes the file and its entry durable, or removes it again. `fill` writes the file and syncs it.
  using Fill = std::function<Status(const Descriptor& file, std::string_view path)>;
  Status CreateFile(const std::string& name, const Fill& fill) const;

  // The same for a regular file that is there already.
  Status SyncFile(const std::string& name) const;

  // Makes the file, or removes it again, and syncs nothing that `fill` does not.
  Result<Descriptor> FillFile(const std::string& name, const Fill& fill) const;

  Status RemoveFile(const std::string& name) const;
  Result<bool> IsRegularFile(const std::string& name) const;
  Result<FolderListing> List() const;

  // Makes the entries durable.
  Status Sync() const;

  // False for a folder that this process may only pass through, and so cannot sync.
  bool IsReadable() const;

  // Differs once the folder has been moved, or removed and made anew. Empty if the file system does
  // not record enough to tell.
  const std::string& identity() const { return identity_; }

  std::string PathOf(std::string_view name) const;

 private:
  Folder(Descriptor descriptor, std::string path, std::string identity)
      : descriptor_(std::move(descriptor)),
        path_(std::move(path)),
        identity_(std::move(identity)) {}

  Descriptor descriptor_;
  std::string path_;
  std::string identity_;
};

}  // namespace tarn::storage
