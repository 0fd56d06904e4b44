#include "store/sqlite/sqlite_store.h"

#include <cerrno>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

#include "base/on_exit.h"
#include "store/pool.h"
#include "store/sqlite/connection.h"
#include "store/sqlite/migrations.h"

namespace tarn::store::sqlite {
namespace {

Result<std::unique_ptr<Connection>> OpenReader(const std::filesystem::path& file) {
  std::unique_ptr<Connection> reader = TARN_TRY(Connection::Open(file));
  TARN_TRY(reader->RunScript("PRAGMA query_only = ON"));
  return reader;
}

// Some shared file systems have no sync for folders.
Status SyncPath(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const OnExit release([&] {
    if (descriptor >= 0) close(descriptor);
  });
  if (descriptor >= 0 && (fsync(descriptor) == 0 || errno == EINVAL)) return {};
  return Fail(ErrorCode::kIo, "Cannot sync {}: {}", path.native(),
              std::generic_category().message(errno));
}

// SQLite recovers a commit that a killed server wrote and never synced, and shows it unsynced. It
// also ignores a failure to sync a new log's folder. It holds no lock on either for close to undo.
Status SyncLog(const std::filesystem::path& file) {
  std::error_code ignored;
  const std::filesystem::path real = canonical(file, ignored);
  TARN_TRY(SyncPath(real.native() + "-wal"));
  return SyncPath(real.parent_path());
}

Result<std::unique_ptr<Connection>> OpenWriter(const std::filesystem::path& file) {
  std::unique_ptr<Connection> writer = TARN_TRY(Connection::Open(file));
  // FULL syncs the log at every commit; the default for a write-ahead log may not.
  TARN_TRY(writer->RunScript(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; "
      "PRAGMA temp_store = MEMORY; PRAGMA wal_autocheckpoint = 4000"));
  TARN_TRY(Migrate(*writer, Migrations()));
  TARN_TRY(SyncLog(file));
  return writer;
}

}  // namespace

Result<std::unique_ptr<Store>> OpenStore(const std::filesystem::path& file) {
  if (std::error_code ignored; !exists(file, ignored) && exists(Retired(file), ignored)) {
    return Invalid("This catalog has moved to PostgreSQL, as {} shows: give its --store",
                   Retired(file).string());
  }
  Result<std::unique_ptr<Connection>> writer = OpenWriter(file);
  if (!writer) {
    return Fail(writer.error().code, "Cannot open {}. {}", file.string(), writer.error().message);
  }
  return Pool(*std::move(writer), [file] { return OpenReader(file); });
}

}  // namespace tarn::store::sqlite
