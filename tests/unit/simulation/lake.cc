#include "lake.h"

#include "base/location.h"
#include "support/files.h"
#include "support/matchers.h"

namespace tarn::simulation {

void Lake::Put(std::string_view uri, std::string_view bytes, Care care) {
  const Location location = Must(Location::Parse(uri));
  if (!location.is_local()) {
    objects_[location.uri()] = bytes;
    return;
  }
  WriteFile(location.path(), bytes);
  if (care == Care::kSynced) disk_.SyncWithFolders(location.path());
}

std::optional<std::string> Lake::Get(std::string_view uri) const {
  const Location location = Must(Location::Parse(uri));
  if (const auto found = objects_.find(location.uri()); found != objects_.end()) {
    return found->second;
  }
  if (!location.is_local() || !std::filesystem::exists(location.path())) return std::nullopt;
  return ReadFile(location.path());
}

void Lake::Delete(std::string_view uri) {
  const Location location = Must(Location::Parse(uri));
  objects_.erase(location.uri());
  if (!location.is_local()) return;
  std::filesystem::remove(location.path());
  disk_.Unlinked(location.path());
}

}  // namespace tarn::simulation
