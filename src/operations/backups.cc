#include "operations/backups.h"

#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/on_exit.h"
#include "store/changes.h"

namespace tarn::operations {
namespace {

void RemoveDraft(const std::filesystem::path& draft) {
  for (const char* suffix : {"", "-journal"}) unlink((draft.native() + suffix).c_str());
}

}  // namespace

Backups::Backups(const catalog::Backend& backend, StorePlace place)
    : backend_(backend), place_(std::move(place)), draft_(place_.private_folder / "backup.draft") {
  RemoveDraft(draft_);
}

Result<Backup> Backups::Make(const access::Principal& caller) {
  TARN_TRY(access::RequireAdministrator(caller));
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock) return Fail(ErrorCode::kOverloaded, "Another backup is being made");
  TARN_TRY(backend_.store.Write([&](store::Transaction& tx) {
    return store::AppendChange(
        tx, {.at = backend_.clock.Now(), .principal = caller.email, .action = "store.backup"});
  }));
  storage::Descriptor file(
      open(draft_.c_str(), O_RDONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!file) return storage::SystemFailure("create", draft_.native());
  const OnExit remove([this] { RemoveDraft(draft_); });
  TARN_TRY(place_.BackUp(draft_));
  struct stat status{};
  if (fstat(file.get(), &status) != 0) return storage::SystemFailure("read", draft_.native());
  return Backup{.file = std::move(file), .bytes = static_cast<std::uint64_t>(status.st_size)};
}

}  // namespace tarn::operations
