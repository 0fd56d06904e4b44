#include "storage/cloud/clouds.h"

#include <optional>
#include <string>

namespace tarn::storage {
namespace {

std::string KeyOf(const Location& location) {
  return fmt::format("{} {}", std::to_underlying(location.tenant()), location.uri());
}

Error AsStoreError(Error error) {
  using enum ErrorCode;
  if (error.code == kUnauthenticated || error.code == kForbidden ||
      error.code == kInvalidArgument) {
    error.code = kIo;
  }
  return error;
}

}  // namespace

Result<std::string> Clouds::Read(const Location& location, std::size_t max_bytes) {
  std::string bytes;
  const auto take = [&](const ObjectPiece& piece) -> Status {
    if (piece.object_size > max_bytes) {
      return Fail(ErrorCode::kTooLarge, "{} has {} bytes, and the limit is {}", location.uri(),
                  piece.object_size, max_bytes);
    }
    bytes.reserve(piece.object_size);
    bytes += piece.bytes;
    return {};
  };
  TARN_TRY(Use(location, [&](CloudConnection& cloud) { return cloud.Download(location, take); }));
  return bytes;
}

Status Clouds::Create(const Location& location, std::string_view bytes) {
  return Use(location, [&](CloudConnection& cloud) { return cloud.Create(location, bytes); });
}

Status Clouds::CreateInPieces(const Location& location, const Pieces& next) {
  return Use(location,
             [&](CloudConnection& cloud) { return cloud.CreateInPieces(location, next); });
}

Status Clouds::Remove(const Location& location) {
  const Status removed = TARN_TRY(Connect(location))->Remove(location);
  // Also after a failure, which may have been a success.
  known_.Remove(KeyOf(location));
  cache_.Forget(KeyOf(location));
  return removed.transform_error(AsStoreError);
}

Result<bool> Clouds::Exists(const Location& location) {
  const KnownObjects::Moment since = known_.Now();
  Result<bool> exists = TARN_TRY(Connect(location))->Exists(location);
  if (exists.value_or(false)) known_.Add(KeyOf(location), since);
  return exists.transform_error(AsStoreError);
}

Result<FolderListing> Clouds::List(const Location& folder) {
  return TARN_TRY(Connect(folder))->List(folder).transform_error(AsStoreError);
}

Result<HeldPath> Clouds::LocalPath(const Location& location) {
  return cache_.Hold(KeyOf(location), [&](const FileCache::Take& take) -> Status {
    return TARN_TRY(Connect(location))->Download(location, take).transform_error(AsStoreError);
  });
}

bool Clouds::KnownToExist(const Location& location) { return known_.Contains(KeyOf(location)); }

Result<std::shared_ptr<CloudConnection>> Clouds::Connect(const Location& location) {
  const std::optional<Cloud> cloud = CloudOf(location);
  // Not the mutex, since opening may wait for a credential service.
  const auto connecting = connecting_.Lock({std::to_string(std::to_underlying(location.tenant()))});
  const std::shared_ptr<const Properties> settings = options_.settings_of(location.tenant());
  if (!cloud || !settings) {
    return Fail(ErrorCode::kIo, "No catalog has the settings to reach {}", location.uri());
  }
  const std::pair key(location.tenant(), *cloud);
  {
    const std::scoped_lock lock(mutex_);
    const auto found = connections_.find(key);
    if (found != connections_.end() && found->second->settings() == *settings) return found->second;
  }
  std::shared_ptr<CloudConnection> connection = TARN_TRY(
      CloudConnection::Open(options_.modules, *cloud, *settings).transform_error(AsStoreError));
  const std::scoped_lock lock(mutex_);
  std::erase_if(connections_,
                [&](const auto& each) { return !options_.settings_of(each.first.first); });
  connections_[key] = connection;
  return connection;
}

Status Clouds::Use(const Location& location, const std::function<Status(CloudConnection&)>& work) {
  const KnownObjects::Moment since = known_.Now();
  TARN_TRY(work(*TARN_TRY(Connect(location))).transform_error(AsStoreError));
  known_.Add(KeyOf(location), since);
  return {};
}

}  // namespace tarn::storage
