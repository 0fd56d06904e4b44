#include "buckets/chunk_writer.h"

#include <algorithm>
#include <exception>
#include <utility>

#include "base/log.h"
#include "buckets/visit.h"

namespace tarn::buckets {

std::unexpected<Error> NoSuchUpload() {
  return Fail(ErrorCode::kNotFound,
              "No such upload: it has expired, failed or been cancelled, or is someone else's");
}

ChunkWriter::ChunkWriter(const Backend& backend, access::Principal caller,
                         std::shared_ptr<UploadDesk> desk, Chunk chunk)
    : backend_(backend),
      caller_(std::move(caller)),
      desk_(std::move(desk)),
      chunk_(std::move(chunk)),
      position_(chunk_.offset) {}

Result<std::unique_ptr<ChunkWriter>> ChunkWriter::Begin(const Backend& backend,
                                                        const access::Principal& caller,
                                                        store::UploadRecord upload,
                                                        std::shared_ptr<UploadDesk> desk,
                                                        const Chunk& chunk) {
  std::unique_ptr<ChunkWriter> writer(new ChunkWriter(backend, caller, std::move(desk), chunk));
  TARN_TRY(writer->Adopt(std::move(upload)));
  return writer;
}

ChunkWriter::~ChunkWriter() {
  if (!worth_saving_) return;
  try {
    const std::scoped_lock lock(desk_->mutex);
    const Status saved = HoldTurn().and_then([this] { return Save(); });
    if (!saved && !IsRefusal(saved.error().code)) {
      LogWarning("an interrupted upload must send its chunk again: {}", saved.error().message);
    }
  } catch (const std::exception& exception) {
    LogError("an interrupted upload must send its chunk again: {}", exception.what());
  }
}

Status ChunkWriter::Append(std::string_view bytes) {
  const std::scoped_lock lock(desk_->mutex);
  Status written = Write(bytes);
  worth_saving_ = written && chunk_.keep_if_cut && blob_ && blob_->size() > upload_.received;
  return written;
}

Result<Progress> ChunkWriter::Finish() {
  const std::scoped_lock lock(desk_->mutex);
  worth_saving_ = false;
  if (chunk_.length && position_ != chunk_.offset + *chunk_.length) {
    return Invalid("The chunk was said to have {} bytes, and has {}", *chunk_.length,
                   position_ - chunk_.offset);
  }
  const auto is_whole = [this] {
    const std::uint64_t size = blob_ ? blob_->size() : upload_.received;
    return !chunk_.length || upload_.object.claims.size == size;
  };
  // A mere question does not take the turn from a request that is still arriving.
  if (!turn_ && !is_whole()) return progress();
  TARN_TRY(HoldTurn());
  if (!chunk_.length) {
    TARN_TRY(MergeClaims(upload_.object.claims, {.size = position_}));
    TARN_TRY(CheckBounds());
  }
  if (blob_) TARN_TRY(is_whole() ? Complete() : Save());
  return progress();
}

Status ChunkWriter::Adopt(store::UploadRecord upload) {
  upload_ = std::move(upload);
  TARN_TRY(MergeClaims(upload_.object.claims, chunk_.claims));
  return CheckBounds();
}

Status ChunkWriter::CheckBounds() const {
  if (chunk_.offset > upload_.received) {
    return Invalid("The chunk starts at byte {}, and the upload has only {} bytes", chunk_.offset,
                   upload_.received);
  }
  const std::uint64_t end = std::max(upload_.received, chunk_.offset + chunk_.length.value_or(0));
  if (const auto size = upload_.object.claims.size; size && end > *size) {
    return Invalid("The upload was said to have {} bytes, and reaches {}", *size, end);
  }
  return {};
}

Status ChunkWriter::HoldLease() {
  if (!lease_) lease_ = desk_->lease.lock();
  if (!lease_) lease_ = TARN_TRY(backend_.store.peers().TryLease("upload " + upload_.key));
  desk_->lease = lease_;
  if (lease_ && lease_->IsHeld()) return {};
  return Fail(ErrorCode::kOverloaded, "Another replica is taking a chunk of this upload");
}

// The upload is read again, since the request that had the turn may have moved it on.
Status ChunkWriter::HoldTurn() {
  TARN_TRY(HoldLease());
  if (turn_ == desk_->turn) return {};
  if (turn_) return Fail(ErrorCode::kCommitConflict, "A later request has taken over the upload");
  std::optional<store::UploadRecord> upload = TARN_TRY(backend_.store.Read(
      [this](store::Transaction& tx) { return store::FindUpload(tx, upload_.key); }));
  if (!upload) return NoSuchUpload();
  TARN_TRY(Adopt(*std::move(upload)));
  turn_ = ++desk_->turn;
  if (upload_.generation) return {};
  blob_ = TARN_TRY(upload_.blob ? backend_.blobs.Resume(*upload_.blob, upload_.received,
                                                        std::exchange(desk_->digest, std::nullopt))
                                : backend_.blobs.Create());
  return {};
}

Status ChunkWriter::Write(std::string_view bytes) {
  const std::uint64_t start = std::exchange(position_, position_ + bytes.size());
  if (chunk_.length && position_ - chunk_.offset > *chunk_.length) {
    return Invalid("The chunk has more than the {} bytes that it was said to", *chunk_.length);
  }
  TARN_TRY(HoldTurn());
  if (const auto size = upload_.object.claims.size; size && position_ > *size) {
    return Invalid("The upload has more than the {} bytes that it was said to", *size);
  }
  if (!blob_ || position_ <= blob_->size()) return {};
  return blob_->Append(bytes.substr(blob_->size() - start));
}

Status ChunkWriter::Save() {
  upload_.blob = blob_->contents().blob;
  upload_.received = blob_->size();
  upload_.updated = backend_.clock.Now();
  upload_.expires = upload_.updated + kIdleUploadLifetime;
  TARN_TRY(blob_->Commit([this](store::Transaction& tx) -> Status {
    if (!TARN_TRY(store::UpdateUpload(tx, upload_))) return NoSuchUpload();
    return {};
  }));
  desk_->digest = blob_->TakeDigest();
  return {};
}

Status ChunkWriter::Complete() {
  const store::Contents contents = blob_->contents();
  Status published = blob_->Commit([&](store::Transaction& tx) { return Publish(tx, contents); });
  if (!published && IsRefusal(published.error().code)) {
    // If this fails too, the upload expires.
    std::ignore = backend_.store.Write(
        [this](store::Transaction& tx) { return store::DeleteUpload(tx, upload_.key); });
  }
  return published;
}

Status ChunkWriter::Publish(store::Transaction& tx, const store::Contents& contents) {
  const ObjectRecord object = TARN_TRY(Visit(backend_, tx, caller_).Put(upload_.object, contents));
  upload_.object.claims = {.size = contents.size, .crc32c = contents.crc32c, .md5 = contents.md5};
  upload_.blob.reset();
  upload_.received = contents.size;
  upload_.generation = object.generation;
  upload_.updated = object.created;
  upload_.expires = object.created + kFinishedUploadLifetime;
  // An upload that was cancelled meanwhile has made garbage of the blob.
  if (!TARN_TRY(store::UpdateUpload(tx, upload_))) return NoSuchUpload();
  return {};
}

// The object is as the upload made it, whatever has become of it since.
Progress ChunkWriter::progress() const {
  if (!upload_.generation) return {.received = upload_.received};
  const Claims& facts = upload_.object.claims;
  return {.received = upload_.received,
          .object = ObjectRecord{.id = upload_.object.id,
                                 .description = upload_.object.description,
                                 .contents = {.size = upload_.received,
                                              .crc32c = facts.crc32c.value_or(0),
                                              .md5 = facts.md5.value_or("")},
                                 .generation = *upload_.generation,
                                 .created = upload_.updated,
                                 .updated = upload_.updated}};
}

}  // namespace tarn::buckets
