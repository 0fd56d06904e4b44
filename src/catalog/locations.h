#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/location.h"
#include "catalog/call.h"
#include "catalog/metadata.h"
#include "catalog/resolve.h"
#include "storage/object_store.h"

namespace tarn::catalog {

// Where tables and views keep their files.

// The namespace property that says where its new tables and views go.
constexpr std::string_view kNamespaceLocation = "location";

// What a new entry gets unless it asks otherwise. The UUID is part of the location, to keep it
// apart from the folder of a table that had the name before.
struct Place {
  std::string uuid;
  std::string location;
};

Result<std::string> DefaultLocation(store::Transaction& tx, const Catalog& catalog,
                                    const NamespacePath& space, std::string_view name,
                                    std::string_view uuid);

// Fails as Resolver::Vacancy does.
Result<Place> FindPlace(const Backend& backend, const Call& call, EntryKind kind,
                        const EntryName& name);

// Where the next metadata file goes, without a slash at the end.
std::string MetadataFolder(const Metadata& metadata);

// The folders that the metadata sends writers to, as it spells them. Its location comes first.
constexpr std::size_t kMaxFolders = 5;
std::vector<std::string> FoldersOf(const Metadata& metadata);

// Whether the two send writers to the same folders.
bool SameLocations(const Metadata& a, const Metadata& b);

// The real names of the folders that the metadata sends writers to. Fails if one is fenced off, or
// lies behind a symbolic link.
Result<std::vector<Location>> AdmitLocations(storage::ObjectStore& files, const Catalog& catalog,
                                             const Metadata& metadata);

}  // namespace tarn::catalog
