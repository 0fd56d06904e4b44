#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "catalog/backend.h"
#include "catalog/call.h"
#include "catalog/metadata.h"
#include "storage/coverage.h"

namespace tarn::vending {

// A folder with more tables than this inside it is not covered at all.
constexpr std::size_t kMaxHoles = 8;

// Which table is meant. All of it may be the caller's own word: it gives no right.
struct TableRef {
  catalog::EntryName name;

  // With these, the table is still found after a rename. If the catalog has none with this UUID,
  // because it is only staged or has just been dropped, the caller gets what they would by creating
  // it in these folders.
  std::string uuid;
  std::vector<std::string> folders;  // Its location comes first.
};

TableRef RefOf(catalog::EntryName name, const catalog::Metadata& metadata);

struct Rights {
  storage::Coverage coverage;
  bool whole = true;  // False if any of the table's folders is left out, in whole or in part.
};

// Which of the table's files the caller may read, or also write, as of `tx`. Never another table's:
// a folder that is shared takes the same right on every table that has it. Fails with kForbidden
// unless the caller may read the table's data.
Result<Rights> RightsTo(const catalog::Backend& backend, store::Transaction& tx,
                        const catalog::Call& call, const TableRef& table);

}  // namespace tarn::vending
