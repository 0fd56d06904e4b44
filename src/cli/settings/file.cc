#include "cli/settings/file.h"

#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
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

Result<std::string> File::ReadAll() const {
  std::string bytes;
  for (constexpr std::size_t kBlockBytes = 16 * kKiB; bytes.size() <= kMaxSmallFileBytes;) {
    const std::string block = TARN_TRY(descriptor_.Read(kBlockBytes, path_.native()));
    if (block.empty()) return bytes;
    bytes += block;
  }
  return Fail(ErrorCode::kTooLarge, "{} is larger than {} bytes", path_.string(),
              kMaxSmallFileBytes);
}

Status File::WriteAll(std::string_view bytes) const {
  return descriptor_.Write(bytes, path_.native());
}

Status File::Sync() const {
  if (fsync(descriptor_.get()) != 0) return FailWithErrno("sync", path_);
  return {};
}

Status File::SetPermissions(std::filesystem::perms permissions) const {
  if (fchmod(descriptor_.get(), static_cast<mode_t>(permissions)) != 0) {
    return FailWithErrno("set the permissions of", path_);
  }
  return {};
}

bool File::IsUnlinked() const {
  struct stat status{};
  return fstat(descriptor_.get(), &status) == 0 && status.st_nlink == 0;
}

Result<bool> File::TryLock(int kind) const {
  if (flock(descriptor_.get(), kind | LOCK_NB) == 0) return true;
  if (errno == EWOULDBLOCK) return false;
  return FailWithErrno("lock", path_);
}

Status File::Lock() const {
  if (flock(descriptor_.get(), LOCK_EX) != 0) return FailWithErrno("lock", path_);
  return {};
}

std::filesystem::path ProgramHome() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

Status Rename(const std::filesystem::path& from, const std::filesystem::path& to) {
  if (std::rename(from.c_str(), to.c_str()) != 0) return FailWithErrno("rename", from);
  return {};
}

Status ReplaceFile(const std::filesystem::path& path, std::string_view bytes,
                   std::filesystem::perms permissions) {
  const std::filesystem::path draft = path.string() + ".new";
  const File file = TARN_TRY(File::Open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW));
  TARN_TRY(file.SetPermissions(permissions));
  TARN_TRY(file.WriteAll(bytes));
  TARN_TRY(file.Sync());
  TARN_TRY(Rename(draft, path));
  return File::Open(path.parent_path(), O_RDONLY | O_DIRECTORY).and_then(&File::Sync);
}

}  // namespace tarn::cli
