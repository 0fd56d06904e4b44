#include "storage/descriptor.h"

#include <system_error>

#include <fcntl.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/metrics.h"

namespace tarn::storage {
namespace {

const metrics::Histogram kFileSyncs("tarn_file_sync_seconds", "Time to sync a file or a folder",
                                    metrics::Histogram::Unit::kSeconds);

constexpr std::size_t kWriteOutBytes = 1 * kMiB;

// From <linux/openat2.h>, which is newer than the oldest system that Tarn is built for.
struct OpenHow {
  std::uint64_t flags;
  std::uint64_t mode;
  std::uint64_t resolve;
};
constexpr long kOpenat2 = 437;
constexpr std::uint64_t kResolveNoSymlinks = 0x04;
constexpr std::uint64_t kResolveCached = 0x20;

ErrorCode ToErrorCode(int error) {
  switch (error) {
    case ENOENT:
      return ErrorCode::kNotFound;
    case EEXIST:
      return ErrorCode::kAlreadyExists;
    case ELOOP:
      return ErrorCode::kForbidden;
    case ENAMETOOLONG:
    case ENOTDIR:
    case EISDIR:
      return ErrorCode::kInvalidArgument;
    default:
      return ErrorCode::kIo;
  }
}

}  // namespace

std::unexpected<Error> SystemFailure(std::string_view action, std::string_view path, int error) {
  return Fail(ToErrorCode(error), "Cannot {} {}: {}", action, path,
              error == ELOOP ? "it is a symbolic link, and Tarn follows none"
                             : std::generic_category().message(error));
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Result<std::string> Descriptor::Read(std::size_t size, std::string_view path) const {
  std::string bytes(size, '\0');
  std::size_t filled = 0;
  while (filled < size) {
    const ssize_t count = TEMP_FAILURE_RETRY(read(number_, bytes.data() + filled, size - filled));
    if (count < 0) return SystemFailure("read", path);
    if (count == 0) break;
    filled += static_cast<std::size_t>(count);
  }
  bytes.resize(filled);
  return bytes;
}

Status Descriptor::Write(std::string_view bytes, std::string_view path) const {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(number_, bytes.data(), bytes.size()));
    if (count < 0) return SystemFailure("write", path);
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return {};
}

Status Descriptor::WriteAndSync(std::string_view bytes, std::string_view path) const {
  if (bytes.empty()) return Sync() ? Status() : SystemFailure("sync", path);
  // The disk takes each piece while the next is copied. The sync reports any failure.
  for (; bytes.size() > kWriteOutBytes; bytes.remove_prefix(kWriteOutBytes)) {
    TARN_TRY(Write(bytes.substr(0, kWriteOutBytes), path));
    sync_file_range(number_, 0, 0, SYNC_FILE_RANGE_WRITE);
  }
  TARN_TRY(Write(bytes, path));
  return SyncAndEvict(path);
}

Status Descriptor::SyncAndEvict(std::string_view path) const {
  if (!Sync()) return SystemFailure("sync", path);
  posix_fadvise(number_, 0, 0, POSIX_FADV_DONTNEED);
  return {};
}

bool Descriptor::Sync() const {
  const int error = kFileSyncs.Time([this] { return fsync(number_) == 0 ? 0 : errno; });
  errno = error;
  return error == 0;
}

Descriptor OpenPath(const char* path, Lookup lookup) {
  const OpenHow how{
      .flags = O_PATH | O_CLOEXEC,
      .resolve = kResolveNoSymlinks | (lookup == Lookup::kCachedOnly ? kResolveCached : 0)};
  return Descriptor(static_cast<int>(syscall(kOpenat2, AT_FDCWD, path, &how, sizeof how)));
}

}  // namespace tarn::storage
