#pragma once

#include <string>
#include <vector>

#include "store/ids.h"
#include "store/transaction.h"

namespace tarn::store {

// A dropped table whose files are still to be deleted.
struct PurgeRecord {
  PurgeId id{};
  CatalogId catalog{};
  std::string table;  // Its last name, for messages.
  std::string metadata_location;
  std::vector<std::string> locations;
};

Status InsertPurge(Transaction& tx, const PurgeRecord& purge, Timestamp now);

// Oldest first.
Result<std::vector<PurgeRecord>> ListPurges(Transaction& tx);
Result<bool> HasPurges(Transaction& tx, CatalogId catalog);
Result<bool> HasPurge(Transaction& tx, PurgeId id);
Status DeletePurge(Transaction& tx, PurgeId id);

}  // namespace tarn::store
