#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/properties.h"
#include "store/entries.h"
#include "store/policies.h"

namespace tarn::store {

struct UpkeepPolicyRecord {
  bool enabled = false;
  Properties settings;
};

Status PutUpkeepPolicy(Transaction& tx, const PolicyOwner& owner, const UpkeepPolicyRecord& policy);
Status DeleteUpkeepPolicy(Transaction& tx, const PolicyOwner& owner);
Result<std::optional<UpkeepPolicyRecord>> FindUpkeepPolicy(Transaction& tx,
                                                           const PolicyOwner& owner);
Result<bool> HasEnabledUpkeepPolicies(Transaction& tx);

// A managed table is one whose own properties asked for upkeep, when last they were looked at.
Status MarkManaged(Transaction& tx, EntryId table);
Result<bool> HasManagedTables(Transaction& tx);

// Does nothing if the table has moved on from that version.
Status UnmarkManaged(Transaction& tx, const EntryRecord& table);

struct TableStanding {
  EntryRecord entry;
  CatalogId catalog{};
  bool managed = false;
};

// The tables of all catalogs, in order of id.
Result<std::vector<TableStanding>> TablesAfter(Transaction& tx, EntryId after, std::int64_t limit);

}  // namespace tarn::store
