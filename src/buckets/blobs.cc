#include "buckets/blobs.h"

#include <algorithm>
#include <utility>

#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/crypto.h"
#include "base/log.h"
#include "store/blobs.h"

namespace tarn::buckets {
namespace {

using store::Transaction;

constexpr std::size_t kIdsPerReservation = 128;
constexpr std::int64_t kBlobsPerReclaim = 1000;
constexpr std::uint64_t kPaceBytes = 8 * kMiB;

std::string NewBlobId() { return Hex(RandomBytes(16)); }

}  // namespace

BlobWriter::BlobWriter(Blobs& blobs, ReservedBlob blob, storage::Descriptor file, Digest digest)
    : blobs_(blobs),
      id_(std::move(blob.id)),
      run_(std::move(blob.run)),
      file_(std::move(file)),
      digest_(std::move(digest)),
      is_new_(!run_.empty()),
      paced_(size() - (size() % kPaceBytes)) {}

BlobWriter::~BlobWriter() {
  if (is_new_) blobs_.Abandon({id_, run_});
}

Status BlobWriter::Append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(
        pwrite(file_.get(), bytes.data(), bytes.size(), static_cast<off_t>(size())));
    if (count < 0) return BlobFailure("write", id_);
    digest_.Add(bytes.substr(0, static_cast<std::size_t>(count)));
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return size() - paced_ < kPaceBytes ? Status() : Pace();
}

// Sets the disk to work, or the last sync of many gigabytes would outlast the client's patience.
// That sync reports any failure.
Status BlobWriter::Pace() {
  sync_file_range(file_.get(), static_cast<off_t>(paced_), 0, SYNC_FILE_RANGE_WRITE);
  paced_ = size();
  struct statvfs disk{};
  if (fstatvfs(file_.get(), &disk) != 0 || disk.f_blocks == 0 ||
      disk.f_bavail * disk.f_frsize >= kSpareDiskBytes) {
    return {};
  }
  return Fail(ErrorCode::kIo, "The data directory's disk is full: less than {} MiB is left",
              kSpareDiskBytes / kMiB);
}

store::Contents BlobWriter::contents() const {
  return {.blob = id_, .size = size(), .crc32c = digest_.crc32c(), .md5 = digest_.md5()};
}

Status BlobWriter::Commit(const store::Store::Work& work) {
  // An earlier writer may have gone further without committing.
  if (!is_new_ && ftruncate(file_.get(), static_cast<off_t>(size())) != 0) {
    return BlobFailure("write", id_);
  }
  if (!file_.Sync()) return BlobFailure("sync", id_);
  if (is_new_) TARN_TRY(blobs_.folder_.SyncEntries({&id_, 1}));

  const bool was_new = std::exchange(is_new_, false);
  Status written = blobs_.store_.Write([&](Transaction& tx) -> Status {
    if (was_new) TARN_TRY(store::ClaimBlob(tx, id_, run_));
    return work(tx);
  });
  if (!written && written.error().code != ErrorCode::kCommitUnknown) is_new_ = was_new;
  return written;
}

Blobs::Blobs(store::Store& store, std::filesystem::path folder, FolderCheck check)
    : store_(store), folder_(std::move(folder)), check_(std::move(check)), own_run_(NewBlobId()) {}

Result<std::unique_ptr<BlobWriter>> Blobs::Create(Digest::Md5 md5) {
  TARN_TRY(CheckFolder(/*writing=*/true));
  ReservedBlob blob = TARN_TRY(Take());
  Result<storage::Descriptor> file = folder_.Create(blob.id);
  if (!file) {
    Abandon(blob);
    return std::unexpected(file.error());
  }
  return std::unique_ptr<BlobWriter>(
      new BlobWriter(*this, std::move(blob), *std::move(file), Digest(md5)));
}

Result<std::unique_ptr<BlobWriter>> Blobs::Resume(const std::string& id, std::uint64_t size,
                                                  std::optional<Digest> digest) {
  TARN_TRY(CheckFolder(/*writing=*/true));
  storage::Descriptor file = TARN_TRY(folder_.Open(id, O_RDWR));
  if (!digest || digest->size() != size) {
    digest.emplace(Digest::Md5::kWith);
    TARN_TRY(ScanBlob(file, id, size, [&](std::string_view piece) {
      digest->Add(piece);
      return Status();
    }));
  }
  return std::unique_ptr<BlobWriter>(
      new BlobWriter(*this, {.id = id}, std::move(file), *std::move(digest)));
}

Result<BlobReader> Blobs::Open(const store::Contents& contents) const {
  TARN_TRY(CheckFolder(/*writing=*/false));
  storage::Descriptor file = TARN_TRY(folder_.Open(contents.blob, O_RDONLY));
  return BlobReader(std::move(file), contents);
}

Result<std::string> Blobs::RealPath(const store::Contents& contents) const {
  TARN_TRY(CheckFolder(/*writing=*/false));
  return folder_.RealPath(contents.blob);
}

Status Blobs::Reclaim(const std::stop_token& stop) {
  const auto only_run = store_.peers().shared() ? std::nullopt : std::optional(own_run_);
  std::unique_ptr<store::Lease> lease;
  Status outcome;
  for (std::string after; !stop.stop_requested();) {
    std::vector<std::string> ids = TARN_TRY(store_.Read([&](Transaction& tx) {
      return store::ListGarbage(tx, only_run, after, kBlobsPerReclaim);
    }));
    if (ids.empty()) break;
    TARN_TRY(CheckFolder(/*writing=*/false));
    if (!lease) lease = TARN_TRY(store_.peers().TryLease("sweep blobs"));
    if (!lease || !lease->IsHeld()) break;
    after = ids.back();
    std::erase_if(ids, [&](const std::string& id) {
      const Status removed = folder_.Remove(id);
      if (!removed) outcome = removed;
      return !removed;
    });
    if (!ids.empty()) TARN_TRY(Forget(ids));
  }
  return outcome;
}

Status Blobs::Forget(std::span<const std::string> removed) {
  TARN_TRY(folder_.SyncEntries(removed));
  return store_.Write([&](Transaction& tx) -> Status {
    for (const std::string& id : removed) TARN_TRY(store::ForgetBlob(tx, id));
    return {};
  });
}

std::string Blobs::Run() const {
  return store_.peers().shared() ? store_.peers().self() : own_run_;
}

Result<ReservedBlob> Blobs::Take() {
  const std::scoped_lock lock(mutex_);
  const std::string run = Run();
  // A server that the others gave up for dead has lost its reservations.
  while (!reserved_.empty() && reserved_.back().run != run) reserved_.pop_back();
  if (reserved_.empty()) {
    std::vector<ReservedBlob> blobs(kIdsPerReservation);
    std::ranges::generate(blobs, [&] { return ReservedBlob{NewBlobId(), run}; });
    const Status written = store_.Write([&](Transaction& tx) -> Status {
      for (const ReservedBlob& blob : blobs) TARN_TRY(store::ReserveBlob(tx, blob.id, run));
      return {};
    });
    // Even if its outcome is unknown, nothing that the caller asked for has happened.
    if (!written) return Fail(ErrorCode::kIo, "{}", written.error().message);
    reserved_ = std::move(blobs);
  }
  ReservedBlob blob = std::move(reserved_.back());
  reserved_.pop_back();
  return blob;
}

// The reservation stands, so this works while the store does not.
void Blobs::Abandon(const ReservedBlob& blob) {
  if (const Status removed = folder_.Remove(blob.id); !removed) {
    LogWarning("garbage stays until the next start: {}", removed.error().message);
    return;
  }
  const std::scoped_lock lock(mutex_);
  reserved_.push_back(blob);
}

}  // namespace tarn::buckets
