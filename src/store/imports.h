#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/entries.h"

namespace tarn::store {

// An entry that came from another catalog, and has not been handed over. Its locations are held for
// that catalog, also after the entry is dropped.
struct ImportRecord {
  EntryId entry{};
  CatalogId catalog{};
  EntryKind kind = EntryKind::kTable;
  std::vector<std::string> space;  // With `name`, as at the last import.
  std::string name;
  std::string metadata_location;  // Where the other catalog then stood.
  Timestamp imported;
};

// Adds or renews the import, and holds every location that the entry has had.
Status PutImport(Transaction& tx, const ImportRecord& record);
Result<std::optional<ImportRecord>> FindImport(Transaction& tx, EntryId entry);

// Oldest first.
Result<std::vector<ImportRecord>> ListImports(Transaction& tx, CatalogId catalog);
Status DeleteImport(Transaction& tx, EntryId entry);

// Whether an import of any catalog holds exactly this location.
Result<bool> IsHeld(Transaction& tx, std::string_view location);

}  // namespace tarn::store
