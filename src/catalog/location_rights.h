#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/location.h"
#include "catalog/backend.h"
#include "catalog/call.h"
#include "store/locations.h"

namespace tarn::catalog {

// A file's owner is the entry with the longest location that contains it, in whichever catalog.
// These keep callers out of the files of owners on which they have no rights. A refusal does not
// name the owner. In a built-in bucket, the caller needs storage rights too.

Result<access::Scope> ScopeOf(const Backend& backend, store::Transaction& tx,
                              const store::Claimant& owner);

// The entries that have exactly this location, with the dropped tables that wait for their purge.
Result<std::vector<access::Scope>> OwnersAt(const Backend& backend, store::Transaction& tx,
                                            const Location& folder);

struct LocationChoice {
  std::span<const Location> folders;
  std::optional<store::EntryId> chooser;  // Empty for a new entry or a namespace.
  std::optional<Location> given;          // The default location, which is nobody's choice.
};

// Choosing a folder inside or equal to another's location needs the right to write that other.
Status RequireRightToChoose(const Backend& backend, store::Transaction& tx, const Call& call,
                            const LocationChoice& choice);

// A dropped entry that is restored chooses its folders again, since others may have come to lie
// around them. A default one, which ends in its `uuid`, is nobody's choice.
Status RequireRightToReturn(const Backend& backend, store::Transaction& tx, const Call& call,
                            store::EntryId dropped, std::string_view uuid);

// Having the server read a file needs the right to read its owner's data. The caller answers
// for the rights on `reader`, the table on whose behalf the file is read.
Status RequireRightToRead(const Backend& backend, store::Transaction& tx, const Call& call,
                          const Location& file,
                          std::optional<store::EntryId> reader = std::nullopt);

}  // namespace tarn::catalog
