#include "cli/environment/gcloud_store.h"

#include <system_error>

#include <fcntl.h>

#include "cli/server/data_dir.h"
#include "env/gcloud.h"

namespace tarn::cli {

Status StoreGcloudKey(const std::filesystem::path& folder, std::string_view email,
                      std::string_view key) {
  const std::filesystem::path file = folder / env::kGcloudKeysFile;
  TARN_TRY(CreatePrivateFolder(folder));
  TARN_TRY(File::Open(file, O_RDWR | O_CREAT));  // SQLite would let others read it.
  const Result<bool> replaced = env::PutGcloudKey(file, email, key);
  if (!replaced) {
    return Fail(ErrorCode::kIo, "Cannot write {}: {}", file.string(), replaced.error().message);
  }
  std::error_code ignored;  // gcloud would go on showing a token of the former key.
  if (*replaced) std::filesystem::remove(folder / "access_tokens.db", ignored);
  return {};
}

}  // namespace tarn::cli
