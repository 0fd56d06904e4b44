#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "storage/durable_folders.h"
#include "storage/folder.h"

namespace tarn::storage {

// The folders on the way to a file, made where they are missing. Their entries are synced last: the
// file's own sync takes most of that work with it.
class Way {
 public:
  // `names` lead from the root.
  static Result<Way> Make(std::span<const std::string> names, DurableFolders& durable);

  // As Folder's, in the last folder, and the whole way becomes durable too.
  Status CreateFile(const std::string& name, const Folder::Fill& fill);
  Status SyncFile(const std::string& name);

 private:
  struct UnsyncedEntry {
    Folder parent;
    std::string identity;
  };

  Way(Folder start, DurableFolders& durable) : end_(std::move(start)), durable_(durable) {}

  Status Enter(const std::string& name);
  Status SyncEntries();

  Folder end_;
  DurableFolders& durable_;
  std::vector<UnsyncedEntry> unsynced_;
};

}  // namespace tarn::storage
