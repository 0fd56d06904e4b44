#include "buckets/uploads.h"

#include <utility>

#include "base/crypto.h"
#include "buckets/visit.h"
#include "store/pruning.h"

namespace tarn::buckets {
namespace {

using access::Principal;
using store::Transaction;

constexpr std::size_t kUploadIdBytes = 32;
constexpr std::size_t kDesksPerTidying = 4096;

std::string KeyOfUpload(std::string_view id) { return Hex(Sha256(id)); }

// The right is checked at every request, so that revoking it stops an upload.
Result<store::UploadRecord> OwnUpload(const Backend& backend, Transaction& tx,
                                      const Principal& caller, std::string_view bucket,
                                      std::string_view id) {
  const Visit visit(backend, tx, caller);
  TARN_TRY(visit.RequireRightToCreate(bucket));
  std::optional<store::UploadRecord> upload = TARN_TRY(store::FindUpload(tx, KeyOfUpload(id)));
  if (!upload || upload->principal != caller.email || upload->object.id.bucket != bucket ||
      upload->expires <= backend.clock.Now()) {
    return NoSuchUpload();
  }
  if (!caller.pass.empty()) TARN_TRY(visit.Require(upload->object.id, access::kObjectsCreate));
  return *std::move(upload);
}

}  // namespace

Result<std::string> Uploads::Start(const Principal& caller, NewObject object) {
  std::string id = Hex(RandomBytes(kUploadIdBytes));
  const Timestamp now = backend_.clock.Now();
  const store::UploadRecord upload{.key = KeyOfUpload(id),
                                   .principal = caller.email,
                                   .object = std::move(object),
                                   .updated = now,
                                   .expires = now + kIdleUploadLifetime};
  TARN_TRY(backend_.store.Write([&](Transaction& tx) -> Status {
    TARN_TRY(Visit(backend_, tx, caller).Admit(upload.object));
    return store::InsertUpload(tx, upload);
  }));
  return id;
}

Result<std::unique_ptr<ChunkWriter>> Uploads::Continue(const Principal& caller,
                                                       std::string_view bucket, std::string_view id,
                                                       const Chunk& chunk) {
  store::UploadRecord upload = TARN_TRY(backend_.store.Read(
      [&](Transaction& tx) { return OwnUpload(backend_, tx, caller, bucket, id); }));
  std::shared_ptr<UploadDesk> desk = DeskOf(upload.key);
  return ChunkWriter::Begin(backend_, caller, std::move(upload), std::move(desk), chunk);
}

Status Uploads::Cancel(const Principal& caller, std::string_view bucket, std::string_view id) {
  return backend_.store.Write([&](Transaction& tx) -> Status {
    const store::UploadRecord upload = TARN_TRY(OwnUpload(backend_, tx, caller, bucket, id));
    TARN_TRY(store::DeleteUpload(tx, upload.key));
    return {};
  });
}

Status Uploads::DeleteExpired(const std::stop_token& stop) {
  const Timestamp now = backend_.clock.Now();
  const auto any = [&](Transaction& tx) { return store::HasExpiredUploads(tx, now); };
  if (!TARN_TRY(backend_.store.Read(any))) return {};
  return store::PruneInSteps(
      backend_.store, "uploads", stop,
      [&](Transaction& tx, std::int64_t limit) { return store::PruneUploads(tx, now, limit); });
}

// An idle desk only saves reading the blob again. One that was used since the last tidying stays.
std::shared_ptr<UploadDesk> Uploads::DeskOf(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  if (desks_.size() >= tidy_at_) {
    std::erase_if(desks_, [](const auto& each) {
      return each.second.use_count() == 1 && !std::exchange(each.second->recent, false);
    });
    tidy_at_ = desks_.size() + kDesksPerTidying;
  }
  std::shared_ptr<UploadDesk>& desk = desks_[key];
  if (!desk) desk = std::make_shared<UploadDesk>();
  desk->recent = true;
  return desk;
}

}  // namespace tarn::buckets
