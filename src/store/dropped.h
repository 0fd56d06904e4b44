#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/entries.h"

namespace tarn::store {

// A table or view that has been dropped, and can still be restored.
struct DroppedRecord {
  EntryRecord entry;
  CatalogId catalog{};
  std::vector<std::string> space;
  std::vector<NamespaceId> namespace_ids;  // Of `space`; they may have been dropped too.
  std::string principal;
  bool purge = false;  // Its files go when it expires.
  Timestamp dropped;
  Timestamp expires;
  std::int64_t number = 0;  // Given by the store, in order of dropping.
};

// Turns the entry into a dropped one, which keeps its locations and its policies.
Status DropEntry(Transaction& tx, const DroppedRecord& record);

// The reverse, under the name and namespace of `entry`. It gets that version too.
Status ReviveEntry(Transaction& tx, const EntryRecord& entry, Timestamp now);

// Removes every trace of a dropped entry, but for an import.
Status ForgetDropped(Transaction& tx, EntryId id);

Result<std::optional<DroppedRecord>> FindDropped(Transaction& tx, EntryId id);
Result<std::vector<std::string>> LocationsOfDropped(Transaction& tx, EntryId id);

// Newest first, from those with a number below `before`.
Result<std::vector<DroppedRecord>> ListDropped(Transaction& tx, CatalogId catalog,
                                               std::int64_t before, std::int64_t limit);
Result<std::vector<DroppedRecord>> ExpiredDropped(Transaction& tx, Timestamp now,
                                                  std::int64_t limit);

// Those that had exactly this location, or this UUID.
Result<std::vector<DroppedRecord>> DroppedAt(Transaction& tx, std::string_view location);
Result<std::vector<DroppedRecord>> DroppedWithUuid(Transaction& tx, std::string_view uuid);

}  // namespace tarn::store
