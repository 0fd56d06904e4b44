#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "base/result.h"
#include "storage/descriptor.h"

namespace tarn::cli {

constexpr std::size_t kMaxSmallFileBytes = 1 * kMiB;

// One of the program's own small files or folders, open. Errors name the path and the cause.
class File {
 public:
  // `flags` are those of open(2). Only its owner can read a new file. A missing one is kNotFound.
  static Result<File> Open(const std::filesystem::path& path, int flags);

  // Fails past kMaxSmallFileBytes.
  Result<std::string> ReadAll() const;
  Status WriteAll(std::string_view bytes) const;
  Status Sync() const;
  Status SetPermissions(std::filesystem::perms permissions) const;

  // Whether it has been removed or replaced since it was opened.
  bool IsUnlinked() const;

  // Takes a LOCK_SH or LOCK_EX flock until the file is closed. False if another is in the way.
  Result<bool> TryLock(int kind) const;

  // Waits for a LOCK_EX flock.
  Status Lock() const;

 private:
  File(int descriptor, std::filesystem::path path);

  storage::Descriptor descriptor_;
  std::filesystem::path path_;
};

// The folder that holds the bin and libexec folders of this program.
std::filesystem::path ProgramHome();

Status Rename(const std::filesystem::path& from, const std::filesystem::path& to);

// Durably and all at once: readers find the old content or the new.
Status ReplaceFile(const std::filesystem::path& path, std::string_view bytes,
                   std::filesystem::perms permissions);

}  // namespace tarn::cli
