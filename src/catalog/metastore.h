#pragma once

#include <cstddef>

#include "access/policies.h"
#include "catalog/amender.h"
#include "catalog/committer.h"
#include "catalog/creator.h"
#include "catalog/dropped.h"
#include "catalog/importer.h"
#include "catalog/listing.h"
#include "catalog/namespaces.h"
#include "catalog/remover.h"

namespace tarn::catalog {

// For a door that has one name for both kinds. `use` takes a kind and returns a Result.
template <class Use>
auto OnTableOrView(const Use& use) {
  auto on_table = use(EntryKind::kTable);
  if (!FailedWith(on_table, ErrorCode::kNoSuchTable)) return on_table;
  auto on_view = use(EntryKind::kView);
  return FailedWith(on_view, ErrorCode::kNoSuchView) ? on_table : on_view;
}

// The catalog's parts, wired together. Every door calls these, and nothing beneath them. Each
// checks the caller's rights itself.
class Metastore {
 public:
  // The registry must be open.
  Metastore(const Backend& backend, std::size_t cache_bytes,
            std::chrono::milliseconds keep_dropped = {})
      : backend_(backend), keep_dropped_(keep_dropped), entries_(backend_, cache_bytes) {}

  const Backend& backend() const { return backend_; }
  Namespaces& namespaces() { return namespaces_; }
  const Lister& lister() const { return lister_; }
  Entries& entries() { return entries_; }
  Creator& creator() { return creator_; }
  Committer& committer() { return committer_; }
  Amender& amender() { return amender_; }
  Remover& remover() { return remover_; }
  Dropped& dropped() { return dropped_; }
  Importer& importer() { return importer_; }
  Borrowings& borrowings() { return borrowings_; }
  Janitor& janitor() { return janitor_; }  // For tests, which do not wait for its turn.

  // How access::Policies finds a namespace, table or view. Without a kind, it finds either.
  access::Policies::Locate LocatePolicy(Call call, NamespaceName name) const;
  access::Policies::Locate LocatePolicy(Call call, std::optional<EntryKind> kind,
                                        EntryName name) const;

 private:
  const Backend backend_;
  const std::chrono::milliseconds keep_dropped_;
  Entries entries_;
  Lister lister_{backend_};
  Journal journal_{backend_};
  Borrowings borrowings_{backend_};
  Janitor janitor_{backend_, borrowings_};
  Publisher publisher_{backend_, entries_};
  Namespaces namespaces_{backend_, journal_};
  Creator creator_{backend_, journal_, entries_, publisher_};
  Committer committer_{backend_, journal_, entries_, publisher_};
  Amender amender_{backend_, journal_, entries_, publisher_};
  Remover remover_{backend_, journal_, entries_, janitor_, namespaces_, keep_dropped_};
  Dropped dropped_{backend_, journal_, entries_, publisher_, janitor_, namespaces_};
  Importer importer_{backend_, journal_, entries_, publisher_, namespaces_};
};

}  // namespace tarn::catalog
