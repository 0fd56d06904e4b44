#include "interception.h"

#include <cerrno>
#include <optional>

#include <fcntl.h>
#include <sqlite3.h>
#include <unistd.h>

#include "base/check.h"
#include "support/sync_hook.h"

namespace tarn::simulation {
namespace {

namespace fs = std::filesystem;

Interception* active = nullptr;

fs::path PathOf(int descriptor) {
  std::error_code ignored;
  return fs::read_symlink(fmt::format("/proc/self/fd/{}", descriptor), ignored);
}

// Empty for a file that is none of the simulation's.
std::optional<std::string> NameOnDisk(const fs::path& path) {
  if (active == nullptr || !path.native().starts_with(active->disk.root().native())) return {};
  return path.lexically_relative(active->disk.root());
}

// `call` is told whether it is to succeed.
template <class Call>
auto Intercept(std::string_view kind, const fs::path& path, const Call& call) {
  const std::optional<std::string> name = NameOnDisk(path);
  const Fate fate = name ? active->faults.At(kind, *name) : Fate();
  if (fate.succeeds) return call(true);
  if (fate.happens) call(false);
  errno = EIO;
  return decltype(call(true)){-1};
}

int NoteUnlinked(int result, const fs::path& path) {
  if (result == 0 && NameOnDisk(path)) active->disk.Unlinked(path);
  return result;
}

int SimulateSync(const fs::path& path) {
  const std::optional<std::string> name = NameOnDisk(path);
  if (!name) return kSkipSync;
  const bool of_store = name->starts_with(kPrivateFolder);
  const bool of_folder = fs::is_directory(path);
  using enum IgnoredSyncs;
  const IgnoredSyncs kind = of_store ? kOfTheStore : (of_folder ? kOfFolders : kOfFiles);
  const Fate fate = active->faults.At(
      fmt::format("{}sync {}", of_store ? "sqlite " : "", of_folder ? "folder" : "file"), *name);
  if (fate.happens && kind != active->ignored) active->disk.Synced(path);
  return fate.succeeds ? kSkipSync : EIO;
}

ssize_t SqliteWrite(int descriptor, const void* bytes, std::size_t size, off64_t offset) {
  return Intercept("sqlite write", PathOf(descriptor), [&](bool whole) {
    return pwrite64(descriptor, bytes, whole ? size : size / 2, offset);
  });
}

int SqliteTruncate(int descriptor, off_t size) {
  return Intercept("sqlite truncate", PathOf(descriptor),
                   [&](bool /*whole*/) { return ftruncate(descriptor, size); });
}

int SqliteUnlink(const char* path) {
  return Intercept("sqlite unlink", path,
                   [&](bool /*whole*/) { return NoteUnlinked(unlink(path), path); });
}

// SQLite is a shared library, out of the linker's reach, but lets its system calls be replaced.
template <class Function>
void ReplaceInSqlite(const char* name, Function* function) {
  sqlite3_vfs* vfs = sqlite3_vfs_find(nullptr);
  const auto replacement = reinterpret_cast<sqlite3_syscall_ptr>(function);
  Check(vfs->xSetSystemCall(vfs, name, replacement) == SQLITE_OK);
}

}  // namespace

Interception::Interception(Disk& disk, Faults& faults, Dice uuids, IgnoredSyncs ignored)
    : disk(disk), faults(faults), uuids(uuids), ignored(ignored) {
  Check(active == nullptr);
  active = this;
  before_sync = &SimulateSync;
  ReplaceInSqlite("pwrite64", &SqliteWrite);
  ReplaceInSqlite("ftruncate", &SqliteTruncate);
  ReplaceInSqlite("unlink", &SqliteUnlink);
}

Interception::~Interception() {
  before_sync = nullptr;
  active = nullptr;
}

// The linker chooses these names.
// NOLINTBEGIN(readability-identifier-naming)
std::string RealNewUuid() __asm__("__real__ZN4tarn7NewUuidB5cxx11Ev");
std::string SeededNewUuid() __asm__("__wrap__ZN4tarn7NewUuidB5cxx11Ev");

std::string SeededNewUuid() { return active != nullptr ? active->uuids.Uuid() : RealNewUuid(); }

extern "C" {

decltype(mkdirat) __real_mkdirat;
decltype(openat) __real_openat;
decltype(read) __real_read;
decltype(unlinkat) __real_unlinkat;
decltype(write) __real_write;

int __wrap_mkdirat(int folder, const char* name, mode_t mode) {
  return Intercept("make folder", PathOf(folder) / name,
                   [&](bool /*whole*/) { return __real_mkdirat(folder, name, mode); });
}

int __wrap_openat(int folder, const char* name, int flags, mode_t mode) {
  if ((flags & O_CREAT) == 0) return __real_openat(folder, name, flags);
  return Intercept("create", PathOf(folder) / name, [&](bool whole) {
    const int descriptor = __real_openat(folder, name, flags, mode);
    return whole ? descriptor : close(descriptor);
  });
}

ssize_t __wrap_read(int descriptor, void* bytes, std::size_t size) {
  return Intercept("read", PathOf(descriptor),
                   [&](bool /*whole*/) { return __real_read(descriptor, bytes, size); });
}

int __wrap_unlinkat(int folder, const char* name, int flags) {
  const fs::path path = PathOf(folder) / name;
  return Intercept("unlink", path, [&](bool /*whole*/) {
    return NoteUnlinked(__real_unlinkat(folder, name, flags), path);
  });
}

ssize_t __wrap_write(int descriptor, const void* bytes, std::size_t size) {
  return Intercept("write", PathOf(descriptor), [&](bool whole) {
    return __real_write(descriptor, bytes, whole ? size : size / 2);
  });
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)

}  // namespace tarn::simulation
