#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "buckets/blob_folder.h"
#include "buckets/blob_reader.h"
#include "buckets/digest.h"
#include "store/store.h"

namespace tarn::buckets {

// A large blob stops growing when the disk has less left, so that the store can still record the
// deletions that make room.
constexpr std::uint64_t kSpareDiskBytes = 64 * kMiB;

// Fails unless the blobs' folder may be used, to read or to write.
using FolderCheck = std::function<Status(bool writing)>;

struct ReservedBlob {
  std::string id;
  std::string run;  // Empty for one that has been committed.
};

class Blobs;

// Appends to one blob. A new blob that is not committed is removed with its writer.
class BlobWriter {
 public:
  BlobWriter(const BlobWriter&) = delete;
  BlobWriter& operator=(const BlobWriter&) = delete;
  ~BlobWriter();

  // After a failure the writer is good only for destruction.
  Status Append(std::string_view bytes);

  store::Contents contents() const;
  std::uint64_t size() const { return digest_.size(); }

  // Makes the bytes durable, then runs `work`, which gives the blob to an object or an upload, in a
  // transaction. After kCommitUnknown the file stays, since the store may point at it.
  Status Commit(const store::Store::Work& work);

  // For resuming later. It ends the writer's use.
  Digest TakeDigest() { return std::move(digest_); }

 private:
  friend Blobs;
  BlobWriter(Blobs& blobs, ReservedBlob blob, storage::Descriptor file, Digest digest);

  Status Pace();

  Blobs& blobs_;
  const std::string id_;
  const std::string run_;
  const storage::Descriptor file_;
  Digest digest_;
  bool is_new_;          // Only its reservation knows of it.
  std::uint64_t paced_;  // The size at the last Pace.
};

// The life of blobs. An id is in the store before its file exists and until the file is gone, so
// garbage is found without a search, also after a crash. Ids are reserved many at a time, so that a
// new object costs one transaction. Thread-safe; not for use inside a transaction.
class Blobs {
 public:
  Blobs(store::Store& store, std::filesystem::path folder, FolderCheck check = nullptr);

  Result<std::unique_ptr<BlobWriter>> Create(Digest::Md5 md5 = Digest::Md5::kWith);

  // Goes on after the first `size` bytes of a committed blob. It reads them again, unless `digest`
  // is theirs.
  Result<std::unique_ptr<BlobWriter>> Resume(const std::string& id, std::uint64_t size,
                                             std::optional<Digest> digest);

  // Fails with kNotFound if the blob has been reclaimed.
  Result<BlobReader> Open(const store::Contents& contents) const;

  Result<std::string> RealPath(const store::Contents& contents) const;

  // Removes all garbage. One file that cannot be removed does not hold up the others.
  Status Reclaim(const std::stop_token& stop);

 private:
  friend BlobWriter;

  Status CheckFolder(bool writing) const { return check_ ? check_(writing) : Status(); }
  std::string Run() const;
  Result<ReservedBlob> Take();
  void Abandon(const ReservedBlob& blob);
  Status Forget(std::span<const std::string> removed);

  store::Store& store_;
  BlobFolder folder_;
  const FolderCheck check_;
  const std::string own_run_;
  std::mutex mutex_;
  std::vector<ReservedBlob> reserved_;  // Those that have no file.
};

}  // namespace tarn::buckets
