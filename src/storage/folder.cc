#include "storage/folder.h"

#include <memory>
#include <tuple>

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace tarn::storage {
namespace {

// The umask narrows these, so that the operator decides which engines may share the files.
constexpr mode_t kFolderMode = 0777;
constexpr mode_t kFileMode = 0666;

using Facts = struct statx;

Descriptor Open(const Descriptor& folder, const char* name, int flags) {
  return Descriptor(openat(folder.get(), name, flags | O_NOFOLLOW | O_CLOEXEC, kFileMode));
}

// Describes `name` in `base`, or `base` itself if `name` is empty. Refuses a symbolic link.
Result<Facts> Inspect(const Descriptor& base, const std::string& name, std::string_view path) {
  Facts facts{};
  if (statx(base.get(), name.c_str(), AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH,
            STATX_TYPE | STATX_SIZE | STATX_INO | STATX_BTIME | STATX_MTIME, &facts) != 0) {
    return SystemFailure("find", path);
  }
  if (S_ISLNK(facts.stx_mode)) return SystemFailure("open", path, ELOOP);
  return facts;
}

Result<std::size_t> RegularFileSize(const Descriptor& base, const std::string& name,
                                    std::string_view path) {
  const Facts facts = TARN_TRY(Inspect(base, name, path));
  if (!S_ISREG(facts.stx_mode)) return Invalid("Cannot read {}: not a regular file", path);
  return facts.stx_size;
}

// File systems reuse inode numbers at once, so only the time of birth tells two folders apart.
std::string Identity(std::string_view path, const Facts& facts) {
  if ((facts.stx_mask & STATX_BTIME) == 0) return {};
  // Hashed, since a path may be long.
  return fmt::format("{:x}/{}:{}/{}/{}.{}", std::hash<std::string_view>()(path),
                     facts.stx_dev_major, facts.stx_dev_minor, facts.stx_ino,
                     facts.stx_btime.tv_sec, facts.stx_btime.tv_nsec);
}

// Read-only file systems have no such operation, and some shared ones have none for folders.
bool Synced(const Descriptor& descriptor) {
  return descriptor.Sync() || errno == EINVAL || errno == EROFS;
}

}  // namespace

Result<Folder> Folder::Root() {
  Descriptor root(open("/", O_PATH | O_CLOEXEC));
  if (!root) return SystemFailure("open", "/");
  return Folder(std::move(root), "/", "");
}

std::optional<Folder> Folder::OpenAtOnce(const std::string& path) {
  Descriptor opened = OpenPath(path.c_str(), Lookup::kMayWait);
  if (!opened) return std::nullopt;
  const Result<Facts> facts = Inspect(opened, "", path);
  if (!facts || !S_ISDIR(facts->stx_mode)) return std::nullopt;
  return Folder(std::move(opened), path, Identity(path, *facts));
}

Result<Folder> Folder::OpenFolder(const std::string& name) const {
  const std::string path = PathOf(name);
  // With O_PATH a link is itself opened, so the check below is of the very thing that we hold.
  Descriptor opened = Open(descriptor_, name.c_str(), O_PATH);
  if (!opened) return SystemFailure("open", path);
  const Facts facts = TARN_TRY(Inspect(opened, "", path));
  if (!S_ISDIR(facts.stx_mode)) return SystemFailure("open", path, ENOTDIR);

  return Folder(std::move(opened), path, Identity(path, facts));
}

Status Folder::MakeFolder(const std::string& name) const {
  const std::string path = PathOf(name);
  if (mkdirat(descriptor_.get(), name.c_str(), kFolderMode) != 0 && errno != EEXIST) {
    return SystemFailure("create", path);
  }
  return {};
}

Result<std::string> Folder::ReadFile(const std::string& name, std::size_t max_bytes) const {
  const std::string path = PathOf(name);
  // Merely opening a device can have effects, so look first; and again, in case of a swap.
  std::ignore = TARN_TRY(RegularFileSize(descriptor_, name, path));
  const Descriptor file = Open(descriptor_, name.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY);
  if (!file) return SystemFailure("read", path);
  const std::size_t size = TARN_TRY(RegularFileSize(file, "", path));
  if (size > max_bytes) {
    return Fail(ErrorCode::kTooLarge, "{} has {} bytes, and the limit is {}", path, size,
                max_bytes);
  }
  return file.Read(size, path);
}

Status Folder::CreateFile(const std::string& name, const Fill& fill) const {
  TARN_TRY(FillFile(name, [&](const Descriptor& file, std::string_view path) {
    return fill(file, path).and_then([this] { return Sync(); });
  }));
  return {};
}

Result<Descriptor> Folder::FillFile(const std::string& name, const Fill& fill) const {
  const std::string path = PathOf(name);
  Descriptor file = Open(descriptor_, name.c_str(), O_WRONLY | O_CREAT | O_EXCL);
  if (!file) {
    const int error = errno;
    const bool is_link = FailedWith(Inspect(descriptor_, name, path), ErrorCode::kForbidden);
    return SystemFailure("create", path, is_link ? ELOOP : error);
  }
  const Status written = fill(file, path);
  if (written) return file;
  unlinkat(descriptor_.get(), name.c_str(), 0);
  return std::unexpected(written.error());
}

Status Folder::SyncFile(const std::string& name) const {
  const std::string path = PathOf(name);
  TARN_TRY(RegularFileSize(descriptor_, name, path));
  const Descriptor file = Open(descriptor_, name.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY);
  if (!file || !Synced(file)) return SystemFailure("sync", path);
  return Sync();
}

Status Folder::RemoveFile(const std::string& name) const {
  const std::string path = PathOf(name);
  std::ignore = TARN_TRY(Inspect(descriptor_, name, path));
  if (unlinkat(descriptor_.get(), name.c_str(), 0) != 0) return SystemFailure("remove", path);
  return {};
}

Result<bool> Folder::IsRegularFile(const std::string& name) const {
  const Facts facts = TARN_TRY(Inspect(descriptor_, name, PathOf(name)));
  return S_ISREG(facts.stx_mode);
}

Result<FolderListing> Folder::List() const {
  const int readable = openat(descriptor_.get(), ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (readable < 0) return SystemFailure("list", path_);
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(fdopendir(readable), &closedir);
  if (!stream) {
    const Descriptor closed(readable);
    return SystemFailure("list", path_);
  }
  FolderListing listing;
  while (true) {
    errno = 0;
    const dirent* entry = readdir(stream.get());
    if (entry == nullptr && errno != 0) return SystemFailure("list", path_);
    if (entry == nullptr) return listing;
    const std::string name = entry->d_name;
    if (name == "." || name == "..") continue;
    const Result<Facts> facts = Inspect(descriptor_, name, PathOf(name));
    if (FailedWith(facts, ErrorCode::kNotFound)) continue;
    if (!facts) {
      TARN_TRY(listing.Add(name));
    } else if (S_ISREG(facts->stx_mode)) {
      const auto& time = facts->stx_mtime;
      TARN_TRY(listing.Add(name, static_cast<std::int64_t>(facts->stx_size),
                           FromMillis((time.tv_sec * 1000) + (time.tv_nsec / 1'000'000))));
    }
    if (!facts || S_ISDIR(facts->stx_mode)) TARN_TRY(listing.Add(name + "/"));
  }
}

Status Folder::Sync() const {
  const Descriptor readable = Open(descriptor_, ".", O_RDONLY | O_DIRECTORY);
  if (!readable) return SystemFailure("sync", path_);
  if (!Synced(readable)) return SystemFailure("sync", path_);
  return {};
}

bool Folder::IsReadable() const {
  return faccessat(descriptor_.get(), ".", R_OK, 0) == 0 || errno != EACCES;
}

std::string Folder::PathOf(std::string_view name) const {
  return fmt::format("{}{}{}", path_, path_.ends_with('/') ? "" : "/", name);
}

}  // namespace tarn::storage
