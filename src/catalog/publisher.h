#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "catalog/backend.h"
#include "catalog/entries.h"

namespace tarn::catalog {

// What a name is to stand for next.
struct Revision {
  EntryName name;
  std::optional<FoundEntry> base;  // Empty for a new entry.
  Metadata metadata;
  std::string file;
  bool registered = false;  // The file is there already, and is not ours to remove.
  bool moves = true;        // Its locations may be new to the entry.
  bool fresh = false;       // Its location has just been made up by the server.
  std::optional<store::EntryRecord> revived;  // The dropped entry that it brings back.
};

// The one way in which a metadata pointer is set. Thread-safe.
class Publisher {
 public:
  Publisher(const Backend& backend, Entries& entries) : backend_(backend), entries_(entries) {}

  // Makes the files durable, then points every name at its file in one store transaction, in which
  // `record` runs too, perhaps after an attempt that was rolled back. The caller holds the names'
  // locks. After kCommitUnknown the files stay, since the store may point at them; after any other
  // failure nothing has changed. A swap that another server has overtaken is kCommitConflict.
  Result<std::vector<EntryPtr>> Publish(const Call& call, std::vector<Revision> revisions,
                                        const store::Store::Work& record);

 private:
  struct Staged;

  Status WriteAndSwap(const Call& call, std::span<Staged> staged, const store::Store::Work& record);
  Status WriteAfter(storage::Syncs& syncs, const store::Store::Work& work);
  Result<NamespacePath> Vacancy(store::Transaction& tx, const Call& call,
                                const Revision& revision) const;
  Status RequireRightToMove(store::Transaction& tx, const Call& call, const Staged& staged) const;
  Result<store::EntryRecord> Insert(store::Transaction& tx, const Revision& revision,
                                    store::NamespaceId space) const;
  Status Swap(store::Transaction& tx, const Call& call, Staged& staged) const;
  void RemoveFiles(std::span<const Staged> staged);

  const Backend& backend_;
  Entries& entries_;
  std::atomic<int> publishing_ = 0;
  std::atomic<bool> syncs_were_late_ = false;
};

}  // namespace tarn::catalog
