#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace tarn {

// A new folder, with no symbolic link in its path, removed with its contents at the end.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

std::string ReadFile(const std::filesystem::path& path);

// Creates missing folders.
void WriteFile(const std::filesystem::path& path, std::string_view bytes);

// Files written by other Iceberg implementations, kept beside the checkout. Tests that need them
// skip when this is empty.
std::optional<std::filesystem::path> ReferenceData();

}  // namespace tarn
