#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/background_task.h"
#include "buckets/buckets.h"
#include "buckets/files.h"
#include "buckets/objects.h"
#include "buckets/uploads.h"

namespace tarn::buckets {

// Wires the parts of this library together. Thread-safe.
class Service {
 public:
  // Blobs go in `folder`, whose parent must exist.
  Service(store::Store& store, const Clock& clock, access::Authorizer& authorizer,
          std::filesystem::path folder, FolderCheck check = nullptr, RedeemPass redeem = nullptr);

  // Call it once, before anything else.
  Status Open() { return buckets_.Refresh(); }

  // From now on, Sweep runs by itself every few seconds.
  void StartSweeping();

  // Ends the uploads that have expired, and removes the blobs that nothing needs.
  Status Sweep(const std::stop_token& stop = {});

  void ForgetObjects(const store::News& news);

  Buckets& buckets() { return buckets_; }
  Objects& objects() { return objects_; }
  Uploads& uploads() { return uploads_; }
  storage::ObjectStore& files() { return files_; }

  // Never waits for the store.
  std::optional<std::string> ProjectOf(std::string_view bucket) const {
    return buckets_.ProjectOf(bucket);
  }

 private:
  Blobs blobs_;
  KnownObjects known_;
  const Backend backend_;
  Buckets buckets_{backend_};
  Objects objects_{backend_};
  Uploads uploads_{backend_};
  Files files_{objects_, known_};
  std::optional<BackgroundTask> sweeper_;
};

}  // namespace tarn::buckets
