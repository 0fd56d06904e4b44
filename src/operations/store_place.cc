#include "operations/store_place.h"

#include <system_error>

#include "store/sqlite/sqlite_store.h"
#include "store/transfer/inspection.h"
#include "store/transfer/transfer.h"

namespace tarn::operations {

Result<std::filesystem::path> StorePlace::SqliteFile() const {
  std::filesystem::path file = store::sqlite::FileIn(private_folder);
  if (std::error_code ignored; exists(file, ignored)) return file;
  return Fail(ErrorCode::kNotFound, "There is no SQLite store at {}: see --data and --store",
              file.string());
}

Status StorePlace::BackUp(const std::filesystem::path& file) const {
  return url ? store::BackUpPostgres(*url, file)
             : store::BackUpSqlite(TARN_TRY(SqliteFile()), file);
}

Status StorePlace::Inspect() const {
  if (url) return store::InspectPostgres(*url);
  if (const auto file = SqliteFile()) return store::InspectSqlite(*file);
  const std::filesystem::path retired =
      store::sqlite::Retired(store::sqlite::FileIn(private_folder));
  if (std::error_code ignored; !exists(retired, ignored)) return {};
  return Invalid("The catalog has moved to PostgreSQL: give --store");
}

}  // namespace tarn::operations
