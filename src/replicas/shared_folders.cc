#include "replicas/shared_folders.h"

#include <system_error>
#include <tuple>

#include "base/crypto.h"
#include "store/marks.h"

namespace tarn::replicas {
namespace {

namespace fs = std::filesystem;
using Steady = std::chrono::steady_clock;

// So that a folder that is unmounted is soon noticed.
constexpr std::chrono::seconds kTrustedFor{5};
constexpr std::size_t kMarkerBytes = 8;

// A name can be longer than PostgreSQL's index takes.
std::string MarkOfFolder(const std::string& name) { return "folder " + Hex(Sha256(name)); }

Result<Location> MarkerIn(const fs::path& folder, const std::string& marker) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(folder, error);
  if (error) return Fail(ErrorCode::kIo, "Cannot find {}: {}", folder.native(), error.message());
  return Location::Parse((real / marker).native());
}

}  // namespace

Status SharedFolders::Require(const std::string& name, const fs::path& path, Use use) {
  if (IsKnown(name)) return {};
  std::optional<std::string> marker = TARN_TRY(
      store_.Read([&](store::Transaction& tx) { return store::FindMark(tx, MarkOfFolder(name)); }));
  if (!marker && use == Use::kRead) return {};
  if (!marker) marker = TARN_TRY(Mark(name, path));
  if (!TARN_TRY(disk_.Exists(TARN_TRY(MarkerIn(path, *marker))))) {
    return Fail(ErrorCode::kIo,
                "This server does not share {} with the other replicas: their folder has the file "
                "{}, and {} here has not. Mount the same storage there",
                name, *marker, path.native());
  }
  const std::scoped_lock lock(mutex_);
  known_until_[name] = Steady::now() + kTrustedFor;
  return {};
}

Status SharedFolders::RequireBlobs(const fs::path& path, Use use) {
  return Require("the buckets' folder", path, use);
}

bool SharedFolders::IsKnown(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  const auto found = known_until_.find(name);
  return found != known_until_.end() && Steady::now() < found->second;
}

// Gives the marker of whichever server was first.
Result<std::string> SharedFolders::Mark(const std::string& name, const fs::path& path) {
  const std::string own = ".tarn-shared-" + Hex(RandomBytes(kMarkerBytes));
  const Location file = TARN_TRY(MarkerIn(path, own));
  TARN_TRY(disk_.Create(file, ""));
  const Result<std::string> first =
      store_.Write([&](store::Transaction& tx) -> Result<std::string> {
        std::string marker = TARN_TRY(store::FindMark(tx, MarkOfFolder(name))).value_or(own);
        TARN_TRY(store::PutMark(tx, MarkOfFolder(name), marker));
        return marker;
      });
  // Even if its outcome is unknown, nothing that the caller asked for has happened.
  if (!first) return Fail(ErrorCode::kIo, "{}", first.error().message);
  if (*first != own) std::ignore = disk_.Remove(file);
  return *first;
}

}  // namespace tarn::replicas
