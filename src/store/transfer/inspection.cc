#include "store/transfer/inspection.h"

#include "store/postgres/schema.h"
#include "store/sqlite/connection.h"

namespace tarn::store {

Status InspectSqlite(const std::filesystem::path& file) {
  const auto store = TARN_TRY(sqlite::Connection::Open(file));
  const auto verdict = store->One(FirstText, "PRAGMA quick_check(1)");
  if (!verdict || *verdict != "ok") {
    return Invalid("{} is damaged: {}. Move it away, and run `tarn restore` with a backup",
                   file.string(), verdict ? verdict->value_or("") : verdict.error().message);
  }
  const auto version = TARN_TRY(store->One(FirstInteger, "PRAGMA user_version"));
  return postgres::RequireKnownVersion(static_cast<std::size_t>(version.value_or(0)));
}

bool IsWholeBackup(const std::filesystem::path& file) {
  const auto store = sqlite::Connection::Open(file);
  return store && (*store)->One(FirstText, "PRAGMA quick_check(1)").value_or("") == "ok" &&
         (*store)->Any("SELECT 1 FROM catalogs").value_or(false);
}

Status InspectPostgres(const std::string& url) {
  const auto store = TARN_TRY(postgres::Connection::Open(url));
  TARN_TRY(store->Begin(Store::Mode::kRead));
  return postgres::SchemaVersion(*store).and_then(postgres::RequireKnownVersion);
}

}  // namespace tarn::store
