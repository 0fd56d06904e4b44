#pragma once

#include <optional>
#include <vector>

#include "catalog/call.h"
#include "catalog/names.h"
#include "store/entries.h"

namespace tarn::catalog {

// From names to rows, under the catalog's rule on letter case.

// As many leading levels of a name as exist.
struct NamespacePath {
  std::vector<store::NamespaceId> ids;
  NamespaceName spelling;  // As they were created.

  store::NamespaceId last() const { return ids.empty() ? store::kRootNamespace : ids.back(); }
};

// As much of an entry's name as exists.
struct EntryPath {
  NamespacePath space;
  std::optional<store::EntryRecord> record;  // Of either kind.
};

Result<NamespacePath> TracePath(store::Transaction& tx, const Call& call,
                                const NamespaceName& name);
Result<EntryPath> TracePath(store::Transaction& tx, const Call& call, const EntryName& name);

// These fail with kNoSuchNamespace, kNoSuchTable or kNoSuchView, naming any near match.
Result<NamespacePath> ResolveNamespace(store::Transaction& tx, const Call& call,
                                       const NamespaceName& name);
Result<store::EntryRecord> ResolveEntry(store::Transaction& tx, const Call& call, EntryKind kind,
                                        const EntryName& name);

// The namespace in which a new entry could take this name. Fails with kAlreadyExists if it is
// taken.
Result<NamespacePath> ResolveVacancy(store::Transaction& tx, const Call& call, EntryKind kind,
                                     const EntryName& name);

}  // namespace tarn::catalog
