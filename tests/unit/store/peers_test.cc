#include <future>

#include "store/accounts.h"
#include "store/blobs.h"
#include "store/catalogs.h"
#include "store/entries.h"
#include "store/groups.h"
#include "store/namespaces.h"
#include "store/postgres/connection.h"
#include "store/postgres/postgres_store.h"
#include "store/projects.h"
#include "stores/open.h"
#include "support/files.h"
#include "support/matchers.h"
#include "support/threads.h"

namespace tarn::store {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;

class PeersTest : public testing::Test {
 protected:
  void SetUp() override {
    url_ = PostgresUrlFor(dir_.path()).value_or("");
    if (url_.empty()) GTEST_SKIP() << "There is no PostgreSQL";
    auto other = std::async(std::launch::async, [&] { return Join("b"); });
    a_ = Join("a");
    b_ = other.get();
  }

  // Its heart beats too seldom to take part in a test.
  std::unique_ptr<Store> Join(const std::string& home,
                              std::chrono::milliseconds term = std::chrono::hours(1)) {
    return Must(postgres::OpenStore(url_, postgres::MembershipOptions{home, term}));
  }

  void Behind(const std::string& sql) {
    Must(Must(postgres::Connection::Open(url_))->RunScript(sql));
  }

  EntryRecord AddTable() {
    return Must(a_->Write([&](Transaction& tx) -> Result<EntryRecord> {
      TARN_TRY(InsertProject(tx, "p", {}));
      const CatalogId catalog = TARN_TRY(InsertCatalog(tx, {.project = "p", .name = "p"}, {}));
      EntryRecord entry{.name = "t"};
      entry.namespace_id = TARN_TRY(InsertNamespace(tx, catalog, kRootNamespace, "shop", {}));
      entry.id = TARN_TRY(InsertEntry(tx, entry, {}));
      return entry;
    }));
  }

  TempDir dir_;
  std::string url_;
  std::unique_ptr<Store> a_;
  std::unique_ptr<Store> b_;
};

TEST_F(PeersTest, WritesOfTwoServersTakeTurns) {
  const EntryId id = AddTable().id;
  const auto swap = [&](Transaction& tx) -> Result<bool> {
    return SwapMetadata(tx, TARN_TRY(GetEntry(tx, id)).value_or(EntryRecord()), "next", {});
  };
  std::vector<std::jthread> threads;
  for (Store* store : {a_.get(), b_.get()}) {
    threads.emplace_back([&, store] {
      for (int i = 0; i < 50; ++i) EXPECT_TRUE(Must(store->Write(swap)));
    });
  }
}

TEST_F(PeersTest, EachChangeIsNewsOnce) {
  const EntryRecord table = AddTable();
  EXPECT_TRUE(Must(b_->peers().Poll()).catalogs);
  Must(a_->Write([&](Transaction& tx) { return SwapMetadata(tx, table, "next", {}); }));
  Must(
      a_->Write([&](Transaction& tx) { return MoveEntry(tx, table.id, table.namespace_id, "u"); }));
  Must(a_->Write([&](Transaction& tx) { return InsertMembership(tx, {"g", "user:a"}); }));

  const News news = Must(b_->peers().Poll());
  EXPECT_THAT(news.entries, ElementsAre(Field(&News::Entry::version, 1),
                                        Field(&News::Entry::version, INT64_MAX)));
  EXPECT_TRUE(news.rights);
  EXPECT_FALSE(news.catalogs || news.incomplete);
  EXPECT_THAT(Must(b_->peers().Poll()).entries, IsEmpty());
}

TEST_F(PeersTest, NewsIsIncompleteAfterPruningOrARewind) {
  for (const char* loss : {"DELETE FROM notices", "UPDATE notices SET stamp = stamp + 1"}) {
    Behind(fmt::format("{}; INSERT INTO notices (kind) VALUES (0)", loss));
    const News news = Must(b_->peers().Poll());
    EXPECT_TRUE(news.incomplete && news.rights && news.identities);
    EXPECT_FALSE(Must(b_->peers().Poll()).incomplete);
  }
}

TEST_F(PeersTest, ALeaseHasOneHolder) {
  auto lease = Must(a_->peers().TryLease("work"));
  ASSERT_TRUE(lease && lease->IsHeld());
  EXPECT_FALSE(Must(a_->peers().TryLease("work")));
  EXPECT_FALSE(Must(b_->peers().TryLease("work")));
  lease.reset();
  EXPECT_TRUE(Must(b_->peers().TryLease("work")));
}

TEST_F(PeersTest, ASilentServerLosesItsLeasesAndReservations) {
  const auto lease = Must(a_->peers().TryLease("work"));
  const std::string run = a_->peers().self();
  Must(a_->Write([&](Transaction& tx) { return ReserveBlob(tx, "blob", run); }));
  const auto garbage = [](Transaction& tx) { return ListGarbage(tx, std::nullopt, "", 9); };
  EXPECT_THAT(Must(b_->Read(garbage)), IsEmpty());

  Behind("UPDATE servers SET expires_ms = 0 WHERE home = 'a'");
  const auto watchful = Join("c", std::chrono::milliseconds(100));
  Await([&] { return Must(b_->peers().TryLease("work")) != nullptr; });
  EXPECT_THAT(Must(b_->Read(garbage)), ElementsAre("blob"));
  EXPECT_FALSE(a_->Write([&](Transaction& tx) { return ClaimBlob(tx, "blob", run); }));
}

TEST_F(PeersTest, AServerThatWasGivenUpComesBackWithoutItsLeases) {
  const auto store = Join("c", std::chrono::seconds(1));
  const auto lease = Must(store->peers().TryLease("work"));
  const std::string before = store->peers().self();
  Behind("DELETE FROM servers WHERE home = 'c'");
  Await([&] { return store->peers().self() != before; });
  EXPECT_FALSE(lease->IsHeld());
}

TEST_F(PeersTest, ARoleMovesOnlyFromAServerThatHasStopped) {
  Must(a_->peers().TakeRole("jobs"));
  EXPECT_THAT(b_->peers().TakeRole("jobs"), FailsWith(ErrorCode::kAlreadyExists, "at a does"));
  a_.reset();
  EXPECT_FALSE(Must(b_->peers().HasRole("jobs")));
  Must(b_->peers().TakeRole("jobs"));
  EXPECT_FALSE(Must(Join("a")->peers().HasRole("jobs")));
}

TEST_F(PeersTest, ALostConnectionFailsOnlyTheTransactionThatWasOnIt) {
  const Store::Work hang_up = [](Transaction& tx) -> Status {
    TARN_TRY(InsertProject(tx, "lost", {}));
    return tx.Execute("SELECT pg_terminate_backend(pg_backend_pid())");
  };
  EXPECT_THAT(a_->Write(hang_up), FailsWith(ErrorCode::kIo));
  EXPECT_THAT(a_->Write([](Transaction& tx) { return InsertProject(tx, "lost", {}); }), IsOk());
}

TEST_F(PeersTest, AServerStopsWorkOnceANewerOneHasUpgradedTheStore) {
  Behind("UPDATE store_version SET version = 999");
  EXPECT_THAT(a_->peers().Poll(), FailsWith(ErrorCode::kIo, "newer Tarn"));
  EXPECT_THAT(a_->Write([](Transaction& tx) { return InsertProject(tx, "p", {}); }),
              FailsWith(ErrorCode::kIo, "newer Tarn"));
}

}  // namespace
}  // namespace tarn::store
