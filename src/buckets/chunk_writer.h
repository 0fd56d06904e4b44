#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>

#include "buckets/backend.h"
#include "buckets/rules.h"

namespace tarn::buckets {

constexpr std::chrono::hours kIdleUploadLifetime{24};
constexpr std::chrono::hours kFinishedUploadLifetime{1};  // For a last chunk that is sent again.

// What one request of a resumable upload says that it brings.
struct Chunk {
  std::uint64_t offset = 0;
  std::optional<std::uint64_t> length;  // Without one, the object ends where the request does.
  Claims claims;                        // About the whole object.
  bool keep_if_cut = true;              // False if its bytes can be trusted only at its end.
};

struct Progress {
  std::uint64_t received = 0;          // And durable.
  std::optional<ObjectRecord> object;  // Once the upload is finished.
};

// Where the requests of one upload meet. A client that gives up on a request sends another while
// the first may still be arriving, so the latest to bring bytes has the turn.
struct UploadDesk {
  std::mutex mutex;
  std::uint64_t turn = 0;
  std::optional<Digest> digest;       // Of the bytes received, to save reading them again.
  std::weak_ptr<store::Lease> lease;  // Keeps other servers from the blob meanwhile.
  bool recent = true;                 // Guarded by the owner of the desks.
};

std::unexpected<Error> NoSuchUpload();

// Takes one chunk. Bytes that the upload already has are skipped, and so is all that is sent to a
// finished one. If it is destroyed without Finish or a failure, the upload keeps what arrived.
class ChunkWriter {
 public:
  // Fails with kInvalidArgument if the chunk leaves a gap or contradicts what was said before.
  static Result<std::unique_ptr<ChunkWriter>> Begin(const Backend& backend,
                                                    const access::Principal& caller,
                                                    store::UploadRecord upload,
                                                    std::shared_ptr<UploadDesk> desk,
                                                    const Chunk& chunk);
  ChunkWriter(const ChunkWriter&) = delete;
  ChunkWriter& operator=(const ChunkWriter&) = delete;
  ~ChunkWriter();

  // Both fail with kCommitConflict once a later request has the turn, and with kOverloaded
  // while one to another server has.
  Status Append(std::string_view bytes);

  // Makes the object if all of it is here. If that is refused, the upload is over.
  Result<Progress> Finish();

 private:
  ChunkWriter(const Backend& backend, access::Principal caller, std::shared_ptr<UploadDesk> desk,
              Chunk chunk);

  Status Adopt(store::UploadRecord upload);
  Status CheckBounds() const;
  Status HoldLease();
  Status HoldTurn();
  Status Write(std::string_view bytes);
  Status Save();
  Status Complete();
  Status Publish(store::Transaction& tx, const store::Contents& contents);
  Progress progress() const;

  const Backend& backend_;
  const access::Principal caller_;
  const std::shared_ptr<UploadDesk> desk_;
  const Chunk chunk_;
  store::UploadRecord upload_;
  std::uint64_t position_;  // In the object, of the request's next byte.
  std::shared_ptr<store::Lease> lease_;
  std::optional<std::uint64_t> turn_;
  std::unique_ptr<BlobWriter> blob_;  // Set with the turn, unless the upload is finished.
  bool worth_saving_ = false;
};

}  // namespace tarn::buckets
