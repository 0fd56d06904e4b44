#include "cli/commands/store_commands.h"

#include <system_error>

#include <fcntl.h>
#include <unistd.h>

#include "base/on_exit.h"
#include "base/uuid.h"
#include "cli/server/data_dir.h"
#include "replicas/shared_folders.h"
#include "store/catalogs.h"
#include "store/postgres/postgres_store.h"
#include "store/sqlite/sqlite_store.h"
#include "store/transfer/inspection.h"
#include "store/transfer/transfer.h"

namespace tarn::cli {
namespace {

namespace fs = std::filesystem;

bool IsThere(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

Status SyncPath(const fs::path& path) { return File::Open(path, O_RDONLY).and_then(&File::Sync); }

// Runs `use` on a new, empty file beside `path` that only its owner can read, and then removes it.
Status WithDraft(const fs::path& path, const std::function<Status(const fs::path&)>& use) {
  const fs::path draft = fs::path(path) += "." + NewUuid();
  TARN_TRY(File::Open(draft, O_WRONLY | O_CREAT | O_EXCL));
  const OnExit remove([&] { unlink(draft.c_str()); });
  return use(draft);
}

Status RequireAbsent(const fs::path& path) {
  if (!IsThere(path)) return {};
  return Fail(ErrorCode::kAlreadyExists, "{} exists, and is not replaced", path.string());
}

Status PutInPlace(const fs::path& draft, const fs::path& path) {
  TARN_TRY(SyncPath(draft));
  TARN_TRY(Rename(draft, path));
  return SyncPath(path.parent_path());
}

// This machine has the catalog's files, and must say so before any replica that may not.
Status MarkFolders(const ServeConfig& config) {
  const auto store = TARN_TRY(store::postgres::OpenStore(*config.store, config.data_dir));
  replicas::SharedFolders folders(*store);
  constexpr auto kWrite = replicas::SharedFolders::Use::kWrite;
  const fs::path blobs = PrivateFolder(config.data_dir) / "blobs";
  if (IsThere(blobs)) TARN_TRY(folders.RequireBlobs(blobs, kWrite));
  for (store::CatalogRecord& catalog : TARN_TRY(store->Read(&store::ListCatalogs))) {
    catalog.allowed_locations.push_back(catalog.warehouse);
    catalog.allowed_locations.append_range(config.allowed_locations);
    for (const std::string& uri : catalog.allowed_locations) {
      const Location root = TARN_TRY(Location::Parse(uri));
      if (!root.is_local() || ::access(fs::path(root.path()).c_str(), W_OK) != 0) continue;
      TARN_TRY(folders.Require(root.uri(), root.path(), kWrite));
    }
  }
  return {};
}

// Has `fill` write a draft, which takes the file's name only once it is whole.
Result<Answer> MakeBackup(const BackUp& command,
                          const std::function<Status(const fs::path&)>& fill) {
  const fs::path file = fs::absolute(command.file);
  TARN_TRY(RequireAbsent(file));
  TARN_TRY(WithDraft(file, [&](const fs::path& draft) {
    return fill(draft).and_then([&] { return PutInPlace(draft, file); });
  }));
  return Answer{
      fmt::format("Backed up to {}. It holds the server's keys: keep it secret.\n", file.string()),
      boost::json::object{{"file", file.string()}}};
}

Result<Answer> RunOnStore(const BackUp& command, const ServeConfig& config) {
  return MakeBackup(command, [&](const fs::path& draft) { return StoreOf(config).BackUp(draft); });
}

Status CopyBackup(const fs::path& backup, const fs::path& draft) {
  std::error_code error;
  fs::copy_file(backup, draft, fs::copy_options::overwrite_existing, error);
  if (!error) fs::permissions(draft, fs::perms::owner_read | fs::perms::owner_write, error);
  const Status revived = error ? Fail(ErrorCode::kIo, "{}", error.message())
                               : store::Revive(draft, SystemClock().Now());
  if (revived) return {};
  return Invalid("Cannot restore {}. {}", backup.string(), revived.error().message);
}

Result<Answer> RunOnStore(const Restore& command, const ServeConfig& config) {
  const DataDir claim = TARN_TRY(DataDir::Claim(config.data_dir));
  const fs::path file = store::sqlite::FileIn(PrivateFolder(config.data_dir));
  // A log that an earlier store left would be played into this one.
  for (const char* suffix : {"", "-wal"}) {
    if (!config.store) TARN_TRY(RequireAbsent(fs::path(file) += suffix));
  }
  TARN_TRY(WithDraft(file, [&](const fs::path& draft) -> Status {
    TARN_TRY(CopyBackup(command.file, draft));
    return config.store ? store::CopyToPostgres(draft, *config.store) : PutInPlace(draft, file);
  }));
  if (config.store) TARN_TRY(MarkFolders(config));
  return Answer{"Restored. Tables are as they were at the backup.\n"};
}

Result<Answer> RunOnStore(const MoveStore& /*command*/, const ServeConfig& config) {
  if (!config.store) return Invalid("Say where to, with --store postgresql://…");
  const fs::path file = TARN_TRY(StoreOf(config).SqliteFile());
  const DataDir claim = TARN_TRY(DataDir::Claim(config.data_dir));
  TARN_TRY(store::CopyToPostgres(file, *config.store));
  const fs::path retired = store::sqlite::Retired(file);
  TARN_TRY(PutInPlace(file, retired));
  TARN_TRY(MarkFolders(config));
  return Answer{fmt::format(
      "Moved. Start servers with the same --store. The old store is now {}.\n", retired.string())};
}

}  // namespace

Result<Answer> RunStoreCommand(const StoreCommand& command, const ServeConfig& config) {
  return std::visit([&](const auto& chosen) { return RunOnStore(chosen, config); }, command);
}

Result<Answer> Execute(const BackUp& command, AdminClient& client) {
  client.set_patience(std::chrono::days(1));
  return MakeBackup(command, [&](const fs::path& draft) -> Status {
    const File file = TARN_TRY(File::Open(draft, O_WRONLY));
    TARN_TRY(client.Download("POST", "/admin/v1/backups", std::bind_front(&File::WriteAll, &file)));
    if (store::IsWholeBackup(draft)) return {};
    return Invalid("What {} sent is no backup", client.url());
  });
}

operations::StorePlace StoreOf(const ServeConfig& config) {
  return {PrivateFolder(config.data_dir), config.store};
}

}  // namespace tarn::cli
