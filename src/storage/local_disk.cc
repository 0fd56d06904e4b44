#include "storage/local_disk.h"

#include <cerrno>
#include <climits>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include <fcntl.h>
#include <fmt/ranges.h>
#include <sys/stat.h>

#include "base/text.h"
#include "storage/descriptor.h"
#include "storage/folder.h"
#include "storage/way.h"

namespace tarn::storage {
namespace {

struct Route {
  std::vector<std::string> folders;
  std::string file;
};

bool IsRegular(const Descriptor& file) {
  struct statx facts{};
  return file &&
         statx(file.get(), "", AT_EMPTY_PATH | AT_STATX_DONT_SYNC, STATX_TYPE, &facts) == 0 &&
         S_ISREG(facts.stx_mode);
}

// Checks the whole path first, so that a refusal leaves no folders behind.
Result<Route> RouteTo(const Location& location) {
  if (!location.is_local()) {
    return Fail(ErrorCode::kUnsupported, "{} is not on local disk", location.uri());
  }
  if (location.name().empty()) return SystemFailure("open", location.path(), EISDIR);
  Route route{.file = std::string(location.name())};
  for (const std::string_view name : Split(location.path().substr(1), '/')) {
    if (name.size() > NAME_MAX) return SystemFailure("open", location.path(), ENAMETOOLONG);
    route.folders.emplace_back(name);
  }
  route.folders.pop_back();
  return route;
}

Result<Folder> OpenFolders(const Route& route) {
  if (auto known = Folder::OpenAtOnce(fmt::format("/{}", fmt::join(route.folders, "/")))) {
    return *std::move(known);
  }
  Folder folder = TARN_TRY(Folder::Root());
  for (const std::string& name : route.folders) folder = TARN_TRY(folder.OpenFolder(name));
  return folder;
}

}  // namespace

Result<std::string> LocalDisk::Read(const Location& location, std::size_t max_bytes) {
  const Route route = TARN_TRY(RouteTo(location));
  auto bytes = OpenFolders(route).and_then(
      [&](const Folder& folder) { return folder.ReadFile(route.file, max_bytes); });
  // Names the file even when what is missing is one of its folders.
  if (FailedWith(bytes, ErrorCode::kNotFound))
    return SystemFailure("read", location.path(), ENOENT);
  return bytes;
}

Status LocalDisk::Create(const Location& location, std::string_view bytes) {
  const Route route = TARN_TRY(RouteTo(location));
  const auto fill = [&](const Descriptor& file, std::string_view path) {
    return file.WriteAndSync(bytes, path);
  };
  return TARN_TRY(Way::Make(route.folders, durable_folders_)).CreateFile(route.file, fill);
}

Result<Syncs> LocalDisk::BeginCreate(const Location& location, std::string_view bytes) {
  if (!background_) return ObjectStore::BeginCreate(location, bytes);
  const Route route = TARN_TRY(RouteTo(location));
  return TARN_TRY(Way::Make(route.folders, durable_folders_))
      .BeginFile(route.file, bytes, background_);
}

Status LocalDisk::CreateInPieces(const Location& location, const Pieces& next) {
  const Route route = TARN_TRY(RouteTo(location));
  const auto fill = [&](const Descriptor& file, std::string_view path) -> Status {
    for (;;) {
      const std::string piece = TARN_TRY(next());
      if (piece.empty()) return file.WriteAndSync(piece, path);
      TARN_TRY(file.Write(piece, path));
    }
  };
  return TARN_TRY(Way::Make(route.folders, durable_folders_)).CreateFile(route.file, fill);
}

Status LocalDisk::MakeDurable(const Location& location) {
  const Route route = TARN_TRY(RouteTo(location));
  return TARN_TRY(Way::Make(route.folders, durable_folders_)).SyncFile(route.file);
}

Status LocalDisk::Remove(const Location& location) {
  const Route route = TARN_TRY(RouteTo(location));
  Status removed = OpenFolders(route).and_then([&](const Folder& folder) {
    Status file = folder.RemoveFile(route.file);
    // A checksum without its file is only litter, so failing to remove it is no failure.
    if (file || FailedWith(file, ErrorCode::kNotFound)) {
      std::ignore = folder.RemoveFile(fmt::format(".{}.crc", route.file));
    }
    return file;
  });
  if (FailedWith(removed, ErrorCode::kNotFound)) return {};
  return removed;
}

Result<bool> LocalDisk::Exists(const Location& location) {
  const Route route = TARN_TRY(RouteTo(location));
  const Descriptor file = OpenPath(std::to_address(location.path().begin()), Lookup::kMayWait);
  if (!file && errno == ENOENT) return false;
  if (IsRegular(file)) return true;
  auto exists = OpenFolders(route).and_then(
      [&](const Folder& folder) { return folder.IsRegularFile(route.file); });
  if (FailedWith(exists, ErrorCode::kNotFound)) return false;
  return exists;
}

Result<FolderListing> LocalDisk::List(const Location& folder) {
  Route route = TARN_TRY(RouteTo(folder));
  route.folders.push_back(route.file);
  auto listing = OpenFolders(route).and_then(&Folder::List);
  if (FailedWith(listing, ErrorCode::kNotFound)) return {};
  return listing;
}

Result<HeldPath> LocalDisk::LocalPath(const Location& location) {
  const bool exists = KnownToExist(location) || TARN_TRY(Exists(location));
  if (!exists) return SystemFailure("read", location.path(), ENOENT);
  return std::make_shared<const std::string>(location.path());
}

bool LocalDisk::KnownToExist(const Location& location) {
  return location.is_local() &&
         IsRegular(OpenPath(std::to_address(location.path().begin()), Lookup::kCachedOnly));
}

}  // namespace tarn::storage
