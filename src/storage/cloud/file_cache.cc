#include "storage/cloud/file_cache.h"

#include <algorithm>
#include <system_error>

#include <fcntl.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/uuid.h"
#include "storage/descriptor.h"

namespace tarn::storage {
namespace {

// What a copy counts for at least, which bounds their number and the memory that lists them.
constexpr std::uint64_t kLeastCopyBytes = 64 * kKiB;

}  // namespace

Result<HeldPath> FileCache::Hold(const std::string& key, const Download& download) {
  const auto downloading = downloads_.Lock({key});
  if (HeldPath path = Find(key)) {
    if (access(path->c_str(), R_OK) == 0) return path;
    Forget(key);  // Someone has made room on the disk.
  }
  return Fetch(key, download);
}

void FileCache::Forget(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  const auto found = by_key_.find(key);
  if (found == by_key_.end()) return;
  const auto copy = found->second;
  by_key_.erase(found);
  copy->key.clear();
  if (copy->holders == 0) Drop(copy);
}

HeldPath FileCache::Find(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  const auto found = by_key_.find(key);
  return found == by_key_.end() ? nullptr : Lend(found->second);
}

Result<HeldPath> FileCache::Fetch(const std::string& key, const Download& download) {
  HeldPath path;
  Copies::iterator copy;
  Descriptor file(-1);
  const auto begin = [&](std::uint64_t bytes) -> Status {
    const std::scoped_lock lock(mutex_);
    TARN_TRY(Prepare());
    TARN_TRY(MakeRoom(bytes));
    bytes_ += bytes;
    copy = idle_.insert(idle_.end(), {.path = folder_ / NewUuid(), .bytes = bytes});
    path = Lend(copy);
    file = Descriptor(open(path->c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    return file ? Status()
                : Fail(ErrorCode::kIo, "{}", SystemFailure("create", *path).error().message);
  };
  TARN_TRY(download([&](const ObjectPiece& piece) -> Status {
    if (!path) TARN_TRY(begin(std::max(piece.object_size, kLeastCopyBytes)));
    return file.Write(piece.bytes, *path);
  }));
  const std::scoped_lock lock(mutex_);
  copy->key = key;
  by_key_.emplace(key, copy);
  return path;
}

Status FileCache::Prepare() {
  std::error_code error;
  if (!prepared_) std::filesystem::remove_all(folder_, error);
  if (!error) std::filesystem::create_directory(folder_, error);
  if (error) return Fail(ErrorCode::kIo, "Cannot use {}: {}", folder_.native(), error.message());
  prepared_ = true;
  return {};
}

Status FileCache::MakeRoom(std::uint64_t bytes) {
  while (bytes > capacity_bytes_ - bytes_) {
    if (idle_.empty() || bytes > capacity_bytes_) {
      return Fail(ErrorCode::kTooLarge,
                  "The files that running queries read from clouds exceed {} MiB: read fewer "
                  "partitions, or raise the server's --file-cache-size",
                  capacity_bytes_ / kMiB);
    }
    Drop(idle_.begin());
  }
  return {};
}

HeldPath FileCache::Lend(Copies::iterator copy) {
  if (copy->holders++ == 0) held_.splice(held_.end(), idle_, copy);
  return {&copy->path, [this, copy](const std::string* /*path*/) {
            const std::scoped_lock lock(mutex_);
            if (--copy->holders > 0) return;
            idle_.splice(idle_.end(), held_, copy);
            if (copy->key.empty()) Drop(copy);
          }};
}

void FileCache::Drop(Copies::iterator copy) {
  unlink(copy->path.c_str());
  bytes_ -= copy->bytes;
  by_key_.erase(copy->key);
  idle_.erase(copy);
}

}  // namespace tarn::storage
