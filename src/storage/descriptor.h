#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <expected>
#include <string>
#include <string_view>
#include <utility>

#include "base/result.h"

namespace tarn::storage {

// The Error for a system call that failed with `error`, such as "Cannot read /a: cause".
std::unexpected<Error> SystemFailure(std::string_view action, std::string_view path,
                                     int error = errno);

// Owns a file descriptor, or the -1 of a failed call. `path` is what an error calls the file.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  explicit operator bool() const { return number_ >= 0; }
  int get() const { return number_; }

  // Gives fewer bytes than `size` only at the end of the file.
  Result<std::string> Read(std::size_t size, std::string_view path) const;

  Status Write(std::string_view bytes, std::string_view path) const;
  Status WriteAndSync(std::string_view bytes, std::string_view path) const;

  // Then drops the file from the kernel's cache. Each commit writes a whole history anew, which
  // would push all else out.
  Status SyncAndEvict(std::string_view path) const;

  // Sets errno if it fails.
  [[nodiscard]] bool Sync() const;

 private:
  int number_;
};

// Opens `path` with O_PATH in one step, where walking takes three for each folder. Fails at any
// symbolic link, and always before Linux 5.6.
enum class Lookup : std::uint8_t { kMayWait, kCachedOnly };
Descriptor OpenPath(const char* path, Lookup lookup);

}  // namespace tarn::storage
