#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string_view>
#include <utility>

#include "base/bytes.h"
#include "storage/cloud/modules.h"

namespace tarn::storage {

// The most that one request of a download, or of an upload in pieces, carries.
constexpr std::size_t kCloudPieceBytes = 8 * kMiB;

// Whole files in one cloud, with one catalog's settings. Errors have a CloudClient's codes, name
// the file, and hold no secret. While the cloud gives no answer only a few calls wait for it, and
// the rest fail with kOverloaded, so that it cannot take all of the server's workers. Thread-safe.
class CloudConnection {
 public:
  static Result<std::shared_ptr<CloudConnection>> Open(const CloudModules& modules, Cloud cloud,
                                                       const Properties& settings);

  CloudConnection(std::unique_ptr<CloudClient> client, Properties settings)
      : client_(std::move(client)), settings_(std::move(settings)) {}

  CloudClient& client() { return *client_; }
  const Properties& settings() const { return settings_; }

  // Gives `take` the pieces of one version in order: at least one, though it may be empty.
  Status Download(const Location& file, const std::function<Status(ObjectPiece)>& take);

  Result<bool> Exists(const Location& file);

  // kAlreadyExists means that another write made the file.
  Status Create(const Location& file, std::string_view bytes);
  Status CreateInPieces(const Location& file, const Pieces& next);

  Status Remove(const Location& file);
  Result<FolderListing> List(const Location& folder);

 private:
  template <class Work>
  auto Call(std::string_view verb, const Location& file, const Work& work);

  template <class Put>
  Status Write(const Location& file, const Put& put);

  const std::unique_ptr<CloudClient> client_;
  const Properties settings_;
  std::atomic<int> calls_ = 0;
  std::atomic<bool> failing_ = false;  // The last call to end got no answer.
};

}  // namespace tarn::storage
