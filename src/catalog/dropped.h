#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <vector>

#include "catalog/janitor.h"
#include "catalog/namespaces.h"
#include "catalog/publisher.h"
#include "store/dropped.h"

namespace tarn::catalog {

constexpr std::int64_t kDroppedPageSize = 1000;

// Where its rights come from: its own policy, and those of the namespaces that it was in.
access::Scope ScopeOf(const Catalog& catalog, const store::DroppedRecord& dropped);

EntryName NameOf(const store::DroppedRecord& dropped);

// Makes a drop final, and schedules its purge if it asked for one.
Status EndRetention(store::Transaction& tx, const store::DroppedRecord& dropped);

// The same for all whose time is up.
Status EndExpiredRetentions(const Backend& backend, const std::stop_token& stop);

// The tables and views that can still be restored. Thread-safe.
class Dropped {
 public:
  Dropped(const Backend& backend, Journal& journal, Entries& entries, Publisher& publisher,
          Janitor& janitor, Namespaces& namespaces)
      : backend_(backend),
        journal_(journal),
        entries_(entries),
        publisher_(publisher),
        janitor_(janitor),
        namespaces_(namespaces) {}

  // Those that the caller may get, newest first. A page may be empty without being the last.
  struct Page {
    std::vector<store::DroppedRecord> records;
    std::optional<std::int64_t> next;
  };
  Result<Page> List(const Call& call, std::optional<std::int64_t> from) const;

  // Brings it back with its policies, under its old name or as `as`, and creates the namespace if
  // that is missing. Takes the rights of a rename. Refuses if its files are gone.
  Result<EntryName> Restore(const Call& call, store::EntryId id,
                            const std::optional<EntryName>& as);

  // Gives up the chance to restore it. A purge that was asked for starts now.
  Status Forget(const Call& call, store::EntryId id);

 private:
  Result<store::DroppedRecord> Find(store::Transaction& tx, const Call& call, store::EntryId id,
                                    std::initializer_list<access::Permission> permissions) const;
  Result<Metadata> ReadWhole(const Catalog& catalog, const store::DroppedRecord& dropped) const;

  const Backend& backend_;
  Journal& journal_;
  Entries& entries_;
  Publisher& publisher_;
  Janitor& janitor_;
  Namespaces& namespaces_;
};

}  // namespace tarn::catalog
