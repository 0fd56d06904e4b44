#include <atomic>
#include <ranges>
#include <thread>

#include "base/crypto.h"
#include "base/location.h"
#include "store/catalogs.h"
#include "store/changes.h"
#include "store/entries.h"
#include "store/locations.h"
#include "store/namespaces.h"
#include "store/projects.h"
#include "stores/open.h"
#include "support/files.h"
#include "support/matchers.h"
#include "support/threads.h"

namespace tarn::store {
namespace {

using Names = std::vector<std::string>;

constexpr Timestamp kNow = FromMillis(1);

class StoreTest : public testing::Test {
 protected:
  static Store::Work Add(const std::string& project) {
    return [project](Transaction& tx) { return InsertProject(tx, project, kNow); };
  }

  static Store::Work AddAndRefuse(const std::string& project) {
    return [project](Transaction& tx) -> Status {
      TARN_TRY(InsertProject(tx, project, kNow));
      return Invalid("refused");
    };
  }

  static Result<Names> ListProjects(Transaction& tx) {
    return tx.All(FirstText, "SELECT id FROM projects ORDER BY id");
  }

  Names Projects() { return Must(store_->Read(&ListProjects)); }

  EntryRecord AddEntry(const std::string& name) {
    return Must(store_->Write([&](Transaction& tx) -> Result<EntryRecord> {
      TARN_TRY(InsertProject(tx, name, kNow));
      const CatalogId catalog = TARN_TRY(InsertCatalog(tx, {.project = name, .name = name}, kNow));
      EntryRecord entry{.name = name, .metadata_location = "v1.json"};
      entry.namespace_id = TARN_TRY(InsertNamespace(tx, catalog, kRootNamespace, "shop", kNow));
      entry.id = TARN_TRY(InsertEntry(tx, entry, kNow));
      return entry;
    }));
  }

  // The outcomes of `works`, run as one batch. The store does not show its queue, so this offers
  // them behind another write, again and again, until they have all run on one thread. `works`
  // must add nothing but projects.
  std::vector<Status> Together(const std::vector<Store::Work>& works) {
    while (true) {
      std::vector<Status> outcomes(works.size());
      std::vector<std::thread::id> runners;
      std::atomic<std::size_t> started = 0;
      std::vector<std::jthread> threads;
      const auto write = [&](std::size_t i) {
        ++started;
        outcomes[i] = store_->Write([&](Transaction& tx) {
          runners.push_back(std::this_thread::get_id());
          return works[i](tx);
        });
      };
      Must(store_->Write([&](Transaction& tx) {
        for (std::size_t i = 0; i < works.size(); ++i) threads.emplace_back(write, i);
        Await([&] { return started == works.size(); });
        return tx.Execute("DELETE FROM projects");
      }));
      threads.clear();
      if (std::ranges::count(runners, runners.front()) == std::ssize(runners)) return outcomes;
    }
  }

  TempDir dir_;
  std::unique_ptr<Store> store_ = OpenTestStore(dir_.path() / "catalog.db");
};

TEST_F(StoreTest, OnlyWritesThatSucceededAreThereAfterReopening) {
  EXPECT_THAT(store_->Write(Add("kept")), IsOk());
  EXPECT_THAT(store_->Write(AddAndRefuse("undone")), FailsWith(ErrorCode::kInvalidArgument));
  store_.reset();
  store_ = OpenTestStore(dir_.path() / "catalog.db");
  EXPECT_EQ(Projects(), Names{"kept"});
}

TEST_F(StoreTest, WritesThatWaitTogetherShareOneTransaction) {
  Names committed;
  const auto add_and_look = [&](const std::string& project) -> Store::Work {
    return [&, project](Transaction& tx) {
      std::jthread([&] { committed = Projects(); }).join();
      return InsertProject(tx, project, kNow);
    };
  };
  Together({add_and_look("a"), add_and_look("b"), add_and_look("c")});
  EXPECT_EQ(committed, Names{}) << "the last write saw an earlier one committed";
  EXPECT_EQ(Projects(), (Names{"a", "b", "c"}));
}

TEST_F(StoreTest, WritesThatShareATransactionFailSeparately) {
  const Store::Work broken = [](Transaction& tx) { return tx.Execute("DELETE FROM absent"); };
  const std::vector<Status> outcomes = Together({Add("a"), AddAndRefuse("b"), broken, Add("c")});
  EXPECT_THAT(outcomes[0], IsOk());
  EXPECT_THAT(outcomes[1], FailsWith(ErrorCode::kInvalidArgument));
  EXPECT_THAT(outcomes[2], FailsWith(ErrorCode::kIo));
  EXPECT_THAT(outcomes[3], IsOk());
  EXPECT_EQ(Projects(), (Names{"a", "c"}));
}

TEST_F(StoreTest, NoWriteIsAcknowledgedFromATransactionThatTheDatabaseGaveUp) {
  const Store::Work give_up = [](Transaction& tx) { return tx.Execute("ROLLBACK"); };
  for (const Status& outcome : Together({Add("a"), give_up, Add("b")})) {
    EXPECT_THAT(outcome, FailsWith(ErrorCode::kIo));
  }
  EXPECT_THAT(store_->Write(Add("later")), IsOk());
  EXPECT_EQ(Projects(), Names{"later"});
}

TEST_F(StoreTest, AFailureOfTheCommitItselfIsAnUnknownOutcome) {
  const Status written = store_->Write([](Transaction& tx) -> Status {
    TARN_TRY(tx.Execute(
        "CREATE TABLE late (project BIGINT REFERENCES projects (number) DEFERRABLE INITIALLY "
        "DEFERRED)"));
    return tx.Execute("INSERT INTO late VALUES (404)");
  });
  EXPECT_THAT(written, FailsWith(ErrorCode::kCommitUnknown));
  EXPECT_THAT(store_->Write(Add("later")), IsOk());
}

TEST_F(StoreTest, AReadKeepsOneViewAndCannotWrite) {
  const Names seen = Must(store_->Read([&](Transaction& tx) -> Result<Names> {
    TARN_TRY(ListProjects(tx));
    std::jthread([&] { Must(store_->Write(Add("new"))); }).join();
    return ListProjects(tx);
  }));
  EXPECT_EQ(seen, Names{});
  EXPECT_THAT(store_->Read(Add("other")), FailsWith(ErrorCode::kIo));
  EXPECT_EQ(Projects(), Names{"new"});
}

TEST_F(StoreTest, TheSecondSwapFromOneBaseLoses) {
  const EntryRecord base = AddEntry("sales");
  const auto swap = [&](std::string_view file) {
    return Must(store_->Write([&](Transaction& tx) { return SwapMetadata(tx, base, file, kNow); }));
  };
  EXPECT_TRUE(swap("a.json"));
  EXPECT_FALSE(swap("b.json"));
  const auto stored = Must(store_->Read([&](Transaction& tx) { return GetEntry(tx, base.id); }));
  EXPECT_EQ(stored.value_or(base).metadata_location, "a.json");
}

TEST_F(StoreTest, ADeletedEntryLeavesNeitherItsLocationsNorItsId) {
  const EntryId id = AddEntry("first").id;
  Must(store_->Write([&](Transaction& tx) { return ClaimLocation(tx, id, "file:///t"); }));
  const auto locations = [&](Transaction& tx) { return LocationsOf(tx, id); };
  EXPECT_EQ(Must(store_->Read(locations)), Names{"file:///t"});
  Must(store_->Write([&](Transaction& tx) { return DeleteEntry(tx, id); }));
  EXPECT_EQ(Must(store_->Read(locations)), Names{});
  EXPECT_NE(AddEntry("second").id, id);
}

TEST_F(StoreTest, TextIsAnyBytesAndSortsByThem) {
  const Names names = {"", std::string("\0a", 2), "B", "\\x41", "a", "\xc3\xa9", "\xff"};
  for (const std::string& name : names | std::views::reverse) Must(store_->Write(Add(name)));
  EXPECT_EQ(Projects(), names);
}

TEST_F(StoreTest, TheLongestLocationIsIndexed) {
  const EntryId id = AddEntry("first").id;
  const Location folder = Must(Location::Parse("/" + Hex(RandomBytes(2000))));
  const std::string location = folder.uri() + "/t";
  for (int times = 0; times < 2; ++times) {
    Must(store_->Write([&](Transaction& tx) { return ClaimLocation(tx, id, location); }));
  }
  EXPECT_EQ(Must(store_->Read([&](Transaction& tx) { return ClaimantsOf(tx, location); })).size(),
            1);
  EXPECT_EQ(Must(store_->Read([&](Transaction& tx) { return LocationsInside(tx, folder, 9); })),
            Names{location});
}

TEST_F(StoreTest, PruningMovesTheHorizonOfTheChangeLog) {
  Must(store_->Write([](Transaction& tx) -> Status {
    for (const int millis : {1, 2, 9}) TARN_TRY(AppendChange(tx, {.at = FromMillis(millis)}));
    EXPECT_EQ(TARN_TRY(PruneChanges(tx, FromMillis(5), 100)), 2);
    return {};
  }));
  EXPECT_EQ(Must(store_->Read(&ChangeHorizon)), 2);
}

}  // namespace
}  // namespace tarn::store
