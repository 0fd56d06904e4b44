#include "store/sqlite/migrations.h"

#include <array>
#include <cstddef>

#include "base/on_exit.h"
#include "store/sqlite/access_schema.h"
#include "store/sqlite/bucket_schema.h"
#include "store/sqlite/catalog_kind_schema.h"
#include "store/sqlite/catalog_schema.h"
#include "store/sqlite/catalog_storage_schema.h"
#include "store/sqlite/dataproc_schema.h"
#include "store/sqlite/identity_schema.h"
#include "store/sqlite/import_schema.h"
#include "store/sqlite/job_schema.h"
#include "store/sqlite/replica_schema.h"
#include "store/sqlite/upkeep_schema.h"

namespace tarn::store::sqlite {
namespace {

constexpr std::array kMigrations = {kCatalogSchema,  kAccessSchema,         kIdentitySchema,
                                    kBucketSchema,   kCatalogKindSchema,    kJobSchema,
                                    kDataprocSchema, kCatalogStorageSchema, kReplicaSchema,
                                    kImportSchema,   kUpkeepSchema};

std::size_t ReadVersion(const Row& row) { return row.As<std::size_t>(0); }

}  // namespace

std::span<const std::string_view> Migrations() { return kMigrations; }

Status Migrate(Connection& connection, std::span<const std::string_view> scripts) {
  const std::size_t version =
      TARN_TRY(connection.One(ReadVersion, "PRAGMA user_version")).value_or(0);
  if (version > scripts.size()) {
    return Fail(ErrorCode::kUnsupported,
                "A newer Tarn wrote it: its schema version is {}, and this program knows versions "
                "up to {}. Run the newer Tarn",
                version, scripts.size());
  }
  if (version == scripts.size()) return {};

  TARN_TRY(connection.Execute("BEGIN IMMEDIATE"));
  const OnExit rollback([&] { connection.Rollback(); });
  for (const std::string_view script : scripts.subspan(version)) {
    TARN_TRY(connection.RunScript(std::string(script)));
  }
  return connection.RunScript(fmt::format("PRAGMA user_version = {}; COMMIT", scripts.size()));
}

}  // namespace tarn::store::sqlite
