#include "store/sqlite/migrations.h"

#include <array>

#include "store/sqlite/sqlite_store.h"
#include "support/files.h"
#include "support/matchers.h"

namespace tarn::store::sqlite {
namespace {

constexpr std::string_view kFirst = "CREATE TABLE t (a TEXT); INSERT INTO t VALUES ('kept')";
constexpr std::string_view kSecond = "ALTER TABLE t ADD COLUMN b TEXT DEFAULT 'added'";

class MigrationsTest : public testing::Test {
 protected:
  std::string Ask(std::string_view sql) { return Must(db_->One(FirstText, sql)).value_or(""); }
  std::string Version() { return Ask("PRAGMA user_version"); }

  TempDir dir_;
  std::filesystem::path file_ = dir_.path() / "catalog.db";
  std::unique_ptr<Connection> db_ = Must(Connection::Open(file_));
};

TEST_F(MigrationsTest, RunsOnlyTheNewScriptsAndKeepsTheData) {
  ASSERT_THAT(Migrate(*db_, std::array{kFirst}), IsOk());
  ASSERT_THAT(Migrate(*db_, std::array{kFirst, kSecond}), IsOk());
  ASSERT_THAT(Migrate(*db_, std::array{kFirst, kSecond}), IsOk());
  EXPECT_EQ(Version(), "2");
  EXPECT_EQ(Ask("SELECT group_concat(a || ' ' || b) FROM t"), "kept added");
}

TEST_F(MigrationsTest, AFailingScriptUndoesTheWholeUpgrade) {
  constexpr std::string_view kBroken = "DELETE FROM t; DROP TABLE absent";
  ASSERT_THAT(Migrate(*db_, std::array{kFirst}), IsOk());
  EXPECT_THAT(Migrate(*db_, std::array{kFirst, kSecond, kBroken}),
              FailsWith(ErrorCode::kIo, "absent"));
  EXPECT_FALSE(db_->InTransaction());
  EXPECT_EQ(Version(), "1");
  EXPECT_EQ(Ask("SELECT a FROM t"), "kept");
  EXPECT_EQ(Ask("SELECT group_concat(name) FROM pragma_table_info('t')"), "a");
}

TEST_F(MigrationsTest, ANewerStoreIsRefusedAndKeepsItsVersion) {
  ASSERT_THAT(db_->RunScript("PRAGMA user_version = 999"), IsOk());
  EXPECT_THAT(OpenStore(file_), FailsWith(ErrorCode::kUnsupported, "schema version is 999"));
  EXPECT_EQ(Version(), "999");
  EXPECT_EQ(Ask("SELECT count(*) FROM sqlite_schema"), "0");
}

TEST_F(MigrationsTest, AnotherKindOfFileIsRefusedAndLeftAlone) {
  const std::filesystem::path file = dir_.path() / "notes.txt";
  const std::string text(4096, 'x');
  WriteFile(file, text);
  EXPECT_THAT(OpenStore(file), FailsWith(ErrorCode::kIo, "notes.txt"));
  EXPECT_EQ(ReadFile(file), text);
}

}  // namespace
}  // namespace tarn::store::sqlite
