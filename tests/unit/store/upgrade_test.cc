#include <array>

#include "base/crypto.h"
#include "store/accounts.h"
#include "store/catalogs.h"
#include "store/changes.h"
#include "store/dataproc.h"
#include "store/dropped.h"
#include "store/entries.h"
#include "store/imports.h"
#include "store/locations.h"
#include "store/namespaces.h"
#include "store/objects.h"
#include "store/policies.h"
#include "store/postgres/schema.h"
#include "store/query_jobs.h"
#include "store/signing_keys.h"
#include "store/sqlite/migrations.h"
#include "store/upkeep_policies.h"
#include "store/upkeep_runs.h"
#include "stores/open.h"
#include "support/files.h"
#include "support/matchers.h"

namespace tarn::store {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::Optional;

// What a server of one schema version wrote in what was new to it, and how to read that today.
struct Era {
  std::string_view script_digest;
  const char* rows;
  void (*expect)(Transaction& tx);
};

constexpr auto kEras = std::to_array<Era>({
    {"1dbb17566b0b",
     "INSERT INTO projects (id, created_ms) VALUES ('p', 1);"
     "INSERT INTO catalogs (project, name, warehouse, allowed_locations, case_insensitive, "
     "created_ms) VALUES ('p', 'p', 'file:///w', '[]', 0, 1);"
     "INSERT INTO namespaces VALUES (1, 1, 0, 'Shop', 'shop', 1, 1, '{}');"
     "INSERT INTO entries (id, namespace_id, kind, name, folded, metadata_location, version, "
     "created_ms, updated_ms) VALUES (1, 1, 0, 'T', 't', 'file:///w/t/m.json', 7, 1, 1);"
     "INSERT INTO locations VALUES ('file:///w/t', 1);"
     "INSERT INTO changes (at_ms, principal, project, action, resource, detail, fingerprint) "
     "VALUES (1, 'admin', 'p', 'table.commit', 'p/Shop.T', 'm.json', 'print');"
     "INSERT INTO signing_keys (id, secret, created_ms) VALUES ('k', 'secret', 1)",
     [](Transaction& tx) {
       EXPECT_THAT(Must(ListCatalogs(tx)),
                   ElementsAre(Field(&CatalogRecord::warehouse, "file:///w")));
       EXPECT_THAT(Must(FindEntry(tx, NamespaceId{1}, "T")),
                   Optional(Field(&EntryRecord::version, 7)));
       EXPECT_EQ(Must(ClaimantsOf(tx, "file:///w/t")).size(), 1);
       EXPECT_THAT(Must(FindChange(tx, "print")), Optional(Field(&ChangeRecord::detail, "m.json")));
       EXPECT_THAT(Must(ListSigningKeys(tx)),
                   ElementsAre(Field(&SigningKeyRecord::secret, "secret")));
     }},
    {"b6967511a123",
     "INSERT INTO policies (key, project, entry_id, etag) VALUES ('entry/1', 'p', 1, 'e');"
     "INSERT INTO grants VALUES ('entry/1', 'roles/viewer', 'user:a')",
     [](Transaction& tx) {
       EXPECT_THAT(Must(ListAllGrants(tx)), ElementsAre(Field(&GrantRecord::member, "user:a")));
     }},
    {"379c04539a77",
     "INSERT INTO accounts VALUES ('1', 'p', 'a@p', '', '', 0);"
     "INSERT INTO account_keys VALUES (1, 'k', '1', 0, 'public', 1, 0)",
     [](Transaction& tx) {
       EXPECT_TRUE(Must(FindAccount(tx, "a@p")));
       EXPECT_THAT(Must(ListAccountKeys(tx, "1")),
                   ElementsAre(Field(&AccountKeyRecord::verifier, "public")));
     }},
    {"5a57d5e1d3ce",
     "INSERT INTO buckets VALUES ('b', 'p', 'US', '{}', 1, 1, 1, 5);"
     "INSERT INTO objects VALUES ('b', 'o', '{}', '{}', 'blob', 3, 0, '', 0, 5, 1, 1, 1)",
     [](Transaction& tx) {
       EXPECT_THAT(Must(FindObject(tx, {"b", "o"})), Optional(Field(&ObjectRecord::generation, 5)));
     }},
    {"5aeec6f77b14", "UPDATE catalogs SET description = 'ours'",
     [](Transaction& tx) { EXPECT_EQ(Must(ListCatalogs(tx)).at(0).description, "ours"); }},
    {"9cbc734ff5da",
     "INSERT INTO query_jobs VALUES (1, 'p', 'j', 'a', 'US', 1, 2, 3, '', '', '{}', '{}')",
     [](Transaction& tx) {
       EXPECT_THAT(Must(FindQueryJob(tx, "p", "j")),
                   Optional(Field(&QueryJobRecord::ended, FromMillis(3))));
     }},
    {"bde55303b0b4",
     "INSERT INTO dataproc VALUES (1, 'p', 0, 'r', 'c', 'uuid', '', '', 0, 1, '{}')",
     [](Transaction& tx) { EXPECT_TRUE(Must(IsLiveDataproc(tx, "uuid"))); }},
    {"6648335d2bdf", R"(UPDATE catalogs SET storage = '{"client.region":"north"}')",
     [](Transaction& tx) {
       EXPECT_EQ(Must(ListCatalogs(tx)).at(0).storage.at("client.region"), "north");
     }},
    {"c7b987bb7097", "INSERT INTO marks VALUES ('change horizon', '9')",
     [](Transaction& tx) { EXPECT_EQ(Must(ChangeHorizon(tx)), 9); }},
    {"82453abfcb36",
     "INSERT INTO imports VALUES (1, 1, 1, 0, '[\"Shop\"]', 'T', 'file:///w/t/m.json', 1);"
     "INSERT INTO held_locations VALUES ('file:///w/t', 1)",
     [](Transaction& tx) {
       EXPECT_THAT(Must(FindImport(tx, EntryId{1})), Optional(Field(&ImportRecord::name, "T")));
       EXPECT_TRUE(Must(IsHeld(tx, "file:///w/t")));
     }},
    {"184e7f6c0283",
     "INSERT INTO dropped VALUES (1, 2, 1, 1, '[\"Shop\"]', '[\"1\"]', 'U', 'm.json', NULL, 3, 1, "
     "'a', 1, 2, 3);"
     "INSERT INTO dropped_locations VALUES ('file:///w/u', 2);"
     "INSERT INTO upkeep_policies VALUES ('project/p', 'p', NULL, 1, '{}');"
     "INSERT INTO managed_tables VALUES (1);"
     "INSERT INTO upkeep_runs VALUES (1, 1, 'clean', 'a', 0, '', 1, 2, '', '{}', '[]')",
     [](Transaction& tx) {
       EXPECT_THAT(Must(DroppedAt(tx, "file:///w/u")),
                   ElementsAre(Field(&DroppedRecord::expires, FromMillis(3))));
       EXPECT_THAT(Must(FindUpkeepPolicy(tx, {.project = "p"})),
                   Optional(Field(&UpkeepPolicyRecord::enabled, true)));
       EXPECT_TRUE(Must(HasManagedTables(tx)));
       EXPECT_THAT(Must(ListUpkeepRuns(tx, EntryId{1})),
                   ElementsAre(Field(&UpkeepRunRecord::task, "clean")));
     }},
});

void WriteAsOf(std::size_t version, const std::filesystem::path& file) {
  const auto write = [&](const auto& connection, const auto& migrate) {
    for (std::size_t era = 0; era < version; ++era) {
      Must(migrate(*connection, sqlite::Migrations().first(era + 1)));
      Must(connection->RunScript(kEras.at(era).rows));
    }
  };
  if (const auto url = PostgresUrlFor(file)) {
    write(Must(postgres::Connection::Open(*url)), postgres::Migrate);
  } else {
    write(Must(sqlite::Connection::Open(file)), sqlite::Migrate);
  }
}

TEST(Upgrade, AStoreOfEachSchemaVersionOpensWhole) {
  const TempDir dir;
  for (std::size_t version = 1; version <= sqlite::Migrations().size(); ++version) {
    SCOPED_TRACE(version);
    const std::filesystem::path file = dir.path() / std::to_string(version);
    WriteAsOf(version, file);
    Must(OpenTestStore(file)->Read([&](Transaction& tx) {
      for (const Era& era : std::span(kEras).first(version)) era.expect(tx);
      return Status();
    }));
  }
}

TEST(Upgrade, NoScriptEverChanges) {
  ASSERT_EQ(kEras.size(), sqlite::Migrations().size());
  for (std::size_t era = 0; era < kEras.size(); ++era) {
    EXPECT_EQ(Hex(Sha256(sqlite::Migrations()[era])).substr(0, 12), kEras.at(era).script_digest);
  }
}

}  // namespace
}  // namespace tarn::store
