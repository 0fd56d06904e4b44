#pragma once

#include <cstdint>

#include "catalog/entries.h"
#include "catalog/janitor.h"
#include "catalog/journal.h"

namespace tarn::catalog {

enum class Files : std::uint8_t { kKeep, kPurge };

// Takes names away from tables and views. Rename and Drop work even if the metadata is damaged.
// Thread-safe.
class Remover {
 public:
  Remover(const Backend& backend, Journal& journal, Entries& entries, Janitor& janitor)
      : backend_(backend), journal_(journal), entries_(entries), janitor_(janitor) {}

  // No file moves.
  Status Rename(const Call& call, EntryKind kind, const EntryName& from, const EntryName& to);

  // A purge is recorded with the drop, and so outlives a crash. A long one goes on after the
  // return.
  Status Drop(const Call& call, EntryKind kind, const EntryName& name, Files files);

  // Drops a table, keeps its files, and returns its last version for another catalog to register.
  Result<EntryPtr> Unregister(const Call& call, const EntryName& name);

 private:
  Status Move(store::Transaction& tx, const Call& call, EntryKind kind, const EntryName& from,
              const EntryName& to) const;
  Status Delete(store::Transaction& tx, const Call& call, const EntryName& name,
                const store::EntryRecord& record, std::string_view verb) const;

  // Runs `work` in a transaction that changes what the locked `names` stand for.
  Status Rewrite(const Call& call, std::span<const EntryName> names,
                 const store::Store::Work& work);

  const Backend& backend_;
  Journal& journal_;
  Entries& entries_;
  Janitor& janitor_;
};

}  // namespace tarn::catalog
