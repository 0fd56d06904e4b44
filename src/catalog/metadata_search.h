#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/catalog.h"
#include "catalog/metadata.h"
#include "storage/object_store.h"

namespace tarn::catalog {

// The newest version of a table or view.
struct NewestFile {
  EntryKind kind = EntryKind::kTable;
  std::string uuid;
  std::string file;
  Timestamp updated;
};

struct FolderFindings {
  std::vector<NewestFile> entries;
  std::vector<std::string> problems;  // Each is why some entry is left out.
  std::vector<std::string> folders;   // The names of those directly inside, in order.
};

// Looks directly in one folder, or at one metadata file. No folder records which files a catalog
// accepted, so where that is in doubt this reports a problem rather than guess.
Result<FolderFindings> SearchForMetadata(storage::ObjectStore& files, const Catalog& catalog,
                                         std::string_view location);

// The real names of the files in a table's metadata log. A view has none.
std::set<Location> EarlierFiles(const Catalog& catalog, const Metadata& metadata);

// Of a view, when its query last changed.
Timestamp LastUpdated(const Metadata& metadata);

}  // namespace tarn::catalog
