#include "stores/open.h"

#include <cstdlib>

#include "base/crypto.h"
#include "store/pool.h"
#include "store/postgres/schema.h"
#include "store/sqlite/migrations.h"
#include "store/sqlite/sqlite_store.h"
#include "support/matchers.h"

namespace tarn {

std::optional<std::string> PostgresUrlFor(const std::filesystem::path& file) {
  const char* server = std::getenv("TARN_TEST_POSTGRES");
  if (server == nullptr) return std::nullopt;
  const std::string schema = "s" + Hex(Sha256(file.native()).substr(0, 16));
  Must(Must(store::postgres::Connection::Open(server))
           ->RunScript("CREATE SCHEMA IF NOT EXISTS " + schema));
  return fmt::format("{}?options=-csearch_path%3D{}", server, schema);
}

std::unique_ptr<store::Store> OpenTestStore(const std::filesystem::path& file) {
  const std::optional<std::string> url = PostgresUrlFor(file);
  if (!url) return Must(store::sqlite::OpenStore(file));
  auto writer = Must(store::postgres::Connection::Open(*url));
  Must(store::postgres::Migrate(*writer, store::sqlite::Migrations()));
  return store::Pool(std::move(writer),
                     [url = *url] { return store::postgres::Connection::Open(url); });
}

}  // namespace tarn
