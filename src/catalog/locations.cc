#include "catalog/locations.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/uuid.h"
#include "store/namespaces.h"

namespace tarn::catalog {
namespace {

constexpr std::string_view kMetadataPath = "write.metadata.path";

// The last two are former names of write.data.path, which older engines still obey.
constexpr std::array<std::string_view, 4> kPathProperties = {
    kMetadataPath, "write.data.path", "write.object-storage.path", "write.folder-storage.path"};

constexpr std::size_t kMaxFolderNameBytes = 64;

// Engines disagree on how to escape a path, so a folder's name has only what needs no escape.
std::string FolderName(std::string_view name) {
  std::string folder(name.substr(0, kMaxFolderNameBytes));
  for (char& c : folder) {
    if (std::isalnum(static_cast<unsigned char>(c)) == 0 && c != '-') c = '_';
  }
  return folder;
}

std::string WithoutTrailingSlashes(std::string_view location) {
  return std::string(location.substr(0, location.find_last_not_of('/') + 1));
}

}  // namespace

Result<std::string> DefaultLocation(store::Transaction& tx, const Catalog& catalog,
                                    const NamespacePath& space, std::string_view name,
                                    std::string_view uuid) {
  const Properties properties = TARN_TRY(store::NamespaceProperties(tx, space.last()));
  const auto chosen = FindProperty(properties, kNamespaceLocation);
  std::string folder = WithoutTrailingSlashes(chosen.value_or(catalog.warehouse));
  if (!chosen) {
    for (const std::string& level : space.spelling) folder.append("/").append(FolderName(level));
  }
  return fmt::format("{}/{}-{}", folder, FolderName(name), uuid);
}

Result<Place> FindPlace(const Backend& backend, const Call& call, EntryKind kind,
                        const EntryName& name) {
  return backend.store.Read([&](store::Transaction& tx) -> Result<Place> {
    const NamespacePath space = TARN_TRY(Resolver(backend, tx, call).Vacancy(kind, name));
    Place place{.uuid = NewUuid()};
    place.location = TARN_TRY(DefaultLocation(tx, *call.catalog, space, name.name, place.uuid));
    return place;
  });
}

std::string MetadataFolder(const Metadata& metadata) {
  const auto chosen = FindProperty(PropertiesOf(metadata), kMetadataPath);
  return chosen ? WithoutTrailingSlashes(*chosen)
                : WithoutTrailingSlashes(LocationOf(metadata)) + "/metadata";
}

std::vector<std::string> FoldersOf(const Metadata& metadata) {
  static_assert(kMaxFolders == 1 + kPathProperties.size());
  std::vector<std::string> folders{LocationOf(metadata)};
  for (const std::string_view key : kPathProperties) {
    if (const auto path = FindProperty(PropertiesOf(metadata), key)) folders.emplace_back(*path);
  }
  return folders;
}

bool SameLocations(const Metadata& a, const Metadata& b) {
  return LocationOf(a) == LocationOf(b) && std::ranges::all_of(kPathProperties, [&](auto key) {
           return FindProperty(PropertiesOf(a), key) == FindProperty(PropertiesOf(b), key);
         });
}

Result<std::vector<Location>> AdmitLocations(storage::ObjectStore& files, const Catalog& catalog,
                                             const Metadata& metadata) {
  std::vector<Location> locations;
  locations.push_back(TARN_TRY(catalog.fence.Admit(LocationOf(metadata))));
  for (const std::string_view key : kPathProperties) {
    const auto path = FindProperty(PropertiesOf(metadata), key);
    if (!path) continue;
    Result<Location> location = catalog.fence.Admit(*path);
    if (!location) return Fail(location.error().code, "{}: {}", key, location.error().message);
    locations.push_back(*std::move(location));
  }
  for (const Location& location : locations) {
    if (TARN_TRY(files.Exists(location)))
      return Invalid("{} is a file, not a folder", location.uri());
  }
  return locations;
}

}  // namespace tarn::catalog
