#pragma once

#include <chrono>
#include <cstdint>

#include "catalog/entries.h"
#include "catalog/janitor.h"
#include "catalog/journal.h"
#include "catalog/namespaces.h"

namespace tarn::catalog {

enum class Files : std::uint8_t { kKeep, kPurge };

// Takes names away from tables and views. Rename and Drop work even if the metadata is damaged.
// Thread-safe.
class Remover {
 public:
  Remover(const Backend& backend, Journal& journal, Entries& entries, Janitor& janitor,
          Namespaces& namespaces, std::chrono::milliseconds keep_dropped)
      : backend_(backend),
        journal_(journal),
        entries_(entries),
        janitor_(janitor),
        namespaces_(namespaces),
        keep_dropped_(keep_dropped) {}

  // No file moves.
  Status Rename(const Call& call, EntryKind kind, const EntryName& from, const EntryName& to);

  // A purge is recorded with the drop, and so outlives a crash. It starts when the entry can no
  // longer be restored. If that is at once, a long one goes on after the return.
  Status Drop(const Call& call, EntryKind kind, const EntryName& name, Files files);

  // Drops a namespace with its tables and views, all or none, and keeps their files. Fails with
  // kNotEmpty if it holds another namespace.
  Status DropWithEntries(const Call& call, const NamespaceName& space);

  // Drops a table, keeps its files, and returns its last version for another catalog to register.
  Result<EntryPtr> Unregister(const Call& call, const EntryName& name);

 private:
  Status Move(store::Transaction& tx, const Call& call, EntryKind kind, const EntryName& from,
              const EntryName& to) const;
  enum class Removal : std::uint8_t { kDrop, kPurge, kUnregister };
  Status Delete(store::Transaction& tx, const Call& call, const EntryName& name,
                const store::EntryRecord& record, Removal removal) const;

  Status DeleteAll(store::Transaction& tx, const Call& call, const NamespacePath& space,
                   std::span<const EntryName> locked) const;

  // Runs `change`, which changes what the locked `names` stand for.
  Status Rewriting(const Call& call, std::span<const EntryName> names,
                   const std::function<Status()>& change);

  // The same for a change that is one transaction.
  Status Rewrite(const Call& call, std::span<const EntryName> names,
                 const store::Store::Work& work) {
    return Rewriting(call, names, [&] { return backend_.store.Write(work); });
  }

  const Backend& backend_;
  Journal& journal_;
  Entries& entries_;
  Janitor& janitor_;
  Namespaces& namespaces_;
  const std::chrono::milliseconds keep_dropped_;
};

}  // namespace tarn::catalog
