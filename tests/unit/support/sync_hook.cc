#include "support/sync_hook.h"

#include <cerrno>

#include <fmt/format.h>
#include <sys/syscall.h>
#include <unistd.h>

std::function<int(const std::filesystem::path&)> tarn::before_sync;

// Takes the place of the C library's function in the tests' programs.
extern "C" int fsync(int fd) {
  if (tarn::before_sync) {
    errno = tarn::before_sync(std::filesystem::read_symlink(fmt::format("/proc/self/fd/{}", fd)));
    if (errno != 0) return errno == tarn::kSkipSync ? 0 : -1;
  }
  return static_cast<int>(syscall(SYS_fsync, fd));
}
