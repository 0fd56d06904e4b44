#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "storage/durable_folders.h"
#include "storage/folder.h"
#include "storage/syncs.h"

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

  // Writes the file, and begins all the syncs of CreateFile at once.
  Result<Syncs> BeginFile(const std::string& name, std::string_view bytes,
                          const Background& background) &&;

 private:
  struct UnsyncedEntry {
    Folder parent;
    std::string identity;
  };

  Way(Folder start, DurableFolders& durable) : end_(std::move(start)), durable_(durable) {}

  Status Enter(const std::string& name);
  Status SyncEntries();
  void RecordEntries();

  Folder end_;
  DurableFolders& durable_;
  std::vector<UnsyncedEntry> unsynced_;
};

}  // namespace tarn::storage
