#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/location.h"
#include "store/ids.h"
#include "store/transaction.h"

namespace tarn::store {

// The index of the folders in which each entry keeps, or once kept, files. It spans all catalogs,
// and holds canonical URIs.

struct Claimant {
  EntryId entry{};
  CatalogId catalog{};
  NamespaceId space{};
};

// Does nothing if the entry has that location already.
Status ClaimLocation(Transaction& tx, EntryId entry, std::string_view location);
Result<std::vector<std::string>> LocationsOf(Transaction& tx, EntryId entry);

// The entries that have exactly this location.
Result<std::vector<Claimant>> ClaimantsOf(Transaction& tx, std::string_view location);

// The first `limit` locations that lie beneath `folder`, in order. They include those of the
// dropped tables that wait for their purge.
Result<std::vector<std::string>> LocationsInside(Transaction& tx, const Location& folder,
                                                 std::int64_t limit);

// The entries with this UUID: registrations of one table, which share files wherever they now lie.
Result<std::vector<Claimant>> RegistrationsOf(Transaction& tx, std::string_view uuid);

}  // namespace tarn::store
