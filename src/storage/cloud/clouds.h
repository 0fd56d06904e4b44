#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "base/keyed_mutex.h"
#include "storage/cloud/connection.h"
#include "storage/cloud/file_cache.h"
#include "storage/known_objects.h"
#include "storage/object_store.h"

namespace tarn::storage {

struct CloudsOptions {
  CloudModules modules;
  std::filesystem::path cache_folder;
  std::uint64_t cache_bytes = 0;
  // The tenant's storage settings as they are now; null if it is gone. Must not block.
  std::function<std::shared_ptr<const Properties>(Tenant)> settings_of;
};

// Files in S3, Google Cloud Storage and Azure, each reached with the settings of its location's
// tenant and no other's. Whatever a cloud refuses is a fault, since the request that needed the
// file is not to blame. Nothing is loaded or contacted before its first use.
class Clouds final : public ObjectStore {
 public:
  explicit Clouds(CloudsOptions options)
      : options_(std::move(options)), cache_(options_.cache_folder, options_.cache_bytes) {}

  Result<std::string> Read(const Location& location, std::size_t max_bytes) override;
  Status Create(const Location& location, std::string_view bytes) override;
  Status CreateInPieces(const Location& location, const Pieces& next) override;
  Status Remove(const Location& location) override;
  Result<bool> Exists(const Location& location) override;
  Result<FolderListing> List(const Location& folder) override;

  // A copy, as by FileCache::Hold.
  Result<HeldPath> LocalPath(const Location& location) override;

  // True for files that were lately made, read or found through this object, and not removed so.
  bool KnownToExist(const Location& location) override;

  // The one for the location's cloud and tenant. A change of settings brings a new one.
  Result<std::shared_ptr<CloudConnection>> Connect(const Location& location);

 private:
  // Runs `work` on the location's connection. Its success means that the file exists.
  Status Use(const Location& location, const std::function<Status(CloudConnection&)>& work);

  const CloudsOptions options_;
  FileCache cache_;
  KnownObjects known_;
  KeyedMutex connecting_;
  std::mutex mutex_;
  std::map<std::pair<Tenant, Cloud>, std::shared_ptr<CloudConnection>> connections_;
};

}  // namespace tarn::storage
