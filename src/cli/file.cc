#include "cli/file.h"

#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace tarn::cli {
namespace {

std::unexpected<Error> FailWithErrno(std::string_view verb, const std::filesystem::path& path) {
  const int error = errno;
  return Fail(error == ENOENT ? ErrorCode::kNotFound : ErrorCode::kIo, "Cannot {} {}: {}", verb,
              path.string(), std::generic_category().message(error));
}

}  // namespace

Result<File> File::Open(const std::filesystem::path& path, int flags) {
  const int descriptor = open(path.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor < 0) return FailWithErrno("open", path);
  return File(descriptor, path);
}

File::File(int descriptor, std::filesystem::path path)
    : descriptor_(descriptor), path_(std::move(path)) {}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), path_(std::move(other.path_)) {}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

Result<std::string> File::ReadAll() const {
  std::string bytes;
  std::array<char, 4 * kKiB> block{};
  while (bytes.size() <= kMaxSmallFileBytes) {
    const ssize_t count = read(descriptor_, block.data(), block.size());
    if (count < 0) return FailWithErrno("read", path_);
    if (count == 0) return bytes;
    bytes.append(block.data(), static_cast<std::size_t>(count));
  }
  return Fail(ErrorCode::kTooLarge, "{} is larger than {} bytes", path_.string(),
              kMaxSmallFileBytes);
}

Status File::WriteAll(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor_, bytes.data(), bytes.size());
    if (count < 0) return FailWithErrno("write", path_);
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return {};
}

Status File::Sync() const {
  if (fsync(descriptor_) != 0) return FailWithErrno("sync", path_);
  return {};
}

Result<bool> File::TryLock(int kind) const {
  if (flock(descriptor_, kind | LOCK_NB) == 0) return true;
  if (errno == EWOULDBLOCK) return false;
  return FailWithErrno("lock", path_);
}

}  // namespace tarn::cli
