#include "cli/environment/env_folder.h"

#include <system_error>
#include <utility>

#include <fcntl.h>

#include "base/text.h"
#include "cli/server/data_dir.h"

namespace tarn::cli {
namespace {

namespace fs = std::filesystem;

// Also tells a folder of ours from any other.
constexpr std::string_view kEnvLockFile = "tarn-env.lock";

bool HoldsOtherFiles(const fs::path& path) {
  std::error_code error;
  const bool empty = fs::is_empty(path, error);
  return !error && !empty && !fs::exists(path / kEnvLockFile, error);
}

}  // namespace

Result<EnvFolder> EnvFolder::Claim(const fs::path& path) {
  if (path.string().contains(':') || !IsPrintable(path.string())) {
    return Invalid(
        "A JVM cannot use files in {}, whose path has a colon or a control character. Name "
        "another folder with --out",
        Printable(path.string()));
  }
  if (HoldsOtherFiles(path)) {
    return Invalid("{} is neither an empty folder nor one that 'tarn env' wrote", path.string());
  }
  TARN_TRY(CreatePrivateFolder(path));
  File lock = TARN_TRY(File::Open(path / kEnvLockFile, O_RDWR | O_CREAT | O_NOFOLLOW));
  TARN_TRY(lock.Lock());
  return EnvFolder(path, std::move(lock));
}

EnvFolder::EnvFolder(fs::path path, File lock) : path_(std::move(path)), lock_(std::move(lock)) {}

Result<std::string> EnvFolder::Read(std::string_view name) const {
  return File::Open(path_ / name, O_RDONLY).and_then(&File::ReadAll);
}

Status EnvFolder::Write(std::string_view name, std::string_view content) const {
  if (Read(name) == content) return {};
  return ReplaceFile(path_ / name, content, fs::perms::owner_read | fs::perms::owner_write);
}

}  // namespace tarn::cli
