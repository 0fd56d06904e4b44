#include "store/transfer/transfer.h"

#include <algorithm>

#include "store/changes.h"
#include "store/postgres/schema.h"
#include "store/sqlite/migrations.h"
#include "store/transfer/copy.h"

namespace tarn::store {
namespace {

namespace fs = std::filesystem;

// More than a store can log, so a counter that is set by the clock is ahead of any it has had.
constexpr std::int64_t kChangesPerMilli = 1000;

}  // namespace

Status BackUpSqlite(const fs::path& store, const fs::path& backup) {
  return TARN_TRY(sqlite::Connection::Open(store))->Execute("VACUUM INTO ?1", backup.native());
}

Status BackUpPostgres(const std::string& url, const fs::path& backup) {
  const auto from = TARN_TRY(postgres::Connection::Open(url));
  const auto to = TARN_TRY(sqlite::Connection::Open(backup));
  TARN_TRY(from->Begin(Store::Mode::kRead));
  const std::size_t version = TARN_TRY(postgres::SchemaVersion(*from));
  if (version == 0) return Fail(ErrorCode::kNotFound, "That database holds no catalog");
  TARN_TRY(postgres::RequireKnownVersion(version));
  TARN_TRY(sqlite::Migrate(*to, sqlite::Migrations().first(version)));
  TARN_TRY(to->Begin(Store::Mode::kWrite));
  TARN_TRY(CopyTables(TARN_TRY(ReadLayout(*to)), *from, *to));
  return to->Execute("COMMIT");
}

Status Revive(const fs::path& copy, Timestamp now) {
  const auto store = TARN_TRY(sqlite::Connection::Open(copy));
  const auto verdict = TARN_TRY(store->One(FirstText, "PRAGMA integrity_check(1)"));
  if (verdict != "ok") return Invalid("It is damaged: {}", verdict.value_or(""));
  if (!TARN_TRY(store->Any("SELECT 1 FROM sqlite_schema WHERE name = 'catalogs'"))) {
    return Invalid("It holds no catalog");
  }
  TARN_TRY(sqlite::Migrate(*store, sqlite::Migrations()));
  TARN_TRY(store->Begin(Store::Mode::kWrite));
  TARN_TRY(store->RunScript(
      "DELETE FROM purges; DELETE FROM loose_blobs; DELETE FROM uploads; DELETE FROM marks"));
  // The files may have been put to use since the backup, by commits of which it knows nothing.
  TARN_TRY(
      store->RunScript("UPDATE dropped SET purge = 0; UPDATE upkeep_policies SET enabled = 0; "
                       "DELETE FROM managed_tables"));
  const std::int64_t horizon =
      std::max(TARN_TRY(store->Counter("changes", "id")), ToMillis(now) * kChangesPerMilli);
  TARN_TRY(store->SetCounter("changes", "id", horizon));
  TARN_TRY(SetChangeHorizon(*store, horizon));
  return store->Execute("COMMIT");
}

Status CopyToPostgres(const fs::path& store, const std::string& url) {
  const auto to = TARN_TRY(postgres::Connection::Open(url));
  TARN_TRY(postgres::Migrate(*to, sqlite::Migrations()));
  const auto from = TARN_TRY(sqlite::Connection::Open(store));
  TARN_TRY(sqlite::Migrate(*from, sqlite::Migrations()));
  TARN_TRY(from->Begin(Store::Mode::kRead));
  TARN_TRY(to->Begin(Store::Mode::kWrite));
  if (TARN_TRY(to->Any("SELECT 1 FROM signing_keys UNION SELECT 1 FROM projects"))) {
    return Fail(ErrorCode::kNotEmpty,
                "That database already holds a catalog: name one that no server has started on");
  }
  TARN_TRY(CopyTables(TARN_TRY(ReadLayout(*from)), *from, *to));
  return to->Execute("COMMIT");
}

}  // namespace tarn::store
