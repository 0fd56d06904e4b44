#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/result.h"
#include "cli/settings/file.h"

namespace tarn::cli {

// A folder that `tarn env` fills, held by this process until the object is destroyed.
class EnvFolder {
 public:
  // Creates it if need be, closes it to other users, and waits for any other holder. Refuses a
  // folder with files of another origin, and a path that a JVM cannot be given.
  static Result<EnvFolder> Claim(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }

  Result<std::string> Read(std::string_view name) const;

  // All at once, for its owner alone. A file that is right already stays, for those who use it.
  Status Write(std::string_view name, std::string_view content) const;

 private:
  EnvFolder(std::filesystem::path path, File lock);

  std::filesystem::path path_;
  File lock_;
};

}  // namespace tarn::cli
