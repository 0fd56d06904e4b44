#include "access/tokens.h"
#include "fixture.h"
#include "store/sqlite/sqlite_store.h"

namespace tarn::catalog {
namespace {

class RegistryTest : public CatalogFixture {
 protected:
  const access::Principal admin_ = access::Principal::Administrator();
  const std::string elsewhere_ = dir_.path() / "elsewhere";
};

TEST_F(RegistryTest, FindsCatalogsByPrefixOrWarehouseAfterARestart) {
  Must(registry_->CreateCatalog(admin_, "lake", "raw", {.warehouse = elsewhere_}));
  Restart();
  EXPECT_EQ(Must(registry_->FindWarehouse(""))->Prefix(), "lake");
  EXPECT_EQ(Must(registry_->FindWarehouse("lake.raw"))->name, "raw");
  EXPECT_EQ(Must(registry_->FindWarehouse(elsewhere_ + "/"))->name, "raw");
  EXPECT_THAT(registry_->FindProject("lake.raw"), FailsWith(ErrorCode::kNoSuchCatalog));
}

TEST_F(RegistryTest, RefusesBadNamesAndPlaces) {
  for (const char* id : {"", "Upper", "1st", "a.b", "a_b", "end-", "../up"}) {
    EXPECT_THAT(registry_->CreateProject(admin_, id, {}), FailsWith(ErrorCode::kInvalidArgument))
        << id;
  }
  EXPECT_THAT(registry_->CreateProject(admin_, "lake", {}), FailsWith(ErrorCode::kAlreadyExists));
  EXPECT_THAT(registry_->CreateCatalog(admin_, "lake", "lake", {}),
              FailsWith(ErrorCode::kAlreadyExists));
  EXPECT_THAT(registry_->CreateCatalog(admin_, "absent", "raw", {}),
              FailsWith(ErrorCode::kNoSuchCatalog));
  EXPECT_THAT(registry_->CreateProject(admin_, "other", {.warehouse = options_.private_dir}),
              FailsWith(ErrorCode::kInvalidArgument, "private"));
  EXPECT_EQ(registry_->List().size(), 1);
}

TEST_F(RegistryTest, DeletesOnlyWhatIsEmptyAndNotTheDefault) {
  EXPECT_THAT(registry_->DeleteProject(admin_, "lake"), FailsWith(ErrorCode::kInvalidArgument));
  options_.default_project = "other";
  Restart();
  EXPECT_THAT(registry_->DeleteProject(admin_, "lake"), FailsWith(ErrorCode::kNotEmpty));

  Must(Create("a"));
  files_.before_remove = FaultyFiles::FailAfter(0);
  Must(Drop("a", Files::kPurge));
  Must(metastore_->namespaces().Drop(NewCall(), {"shop"}));
  EXPECT_THAT(registry_->DeleteProject(admin_, "lake"), FailsWith(ErrorCode::kNotEmpty, "purging"));
  files_.before_remove = nullptr;
  metastore_->janitor().RunNow();

  Must(registry_->CreateCatalog(admin_, "lake", "raw", {}));
  EXPECT_THAT(registry_->DeleteProject(admin_, "lake"), FailsWith(ErrorCode::kNotEmpty, "raw"));
  Must(registry_->DeleteCatalog(admin_, "lake", "raw"));

  const Call late = NewCall();
  EXPECT_THAT(registry_->DeleteProject(admin_, "lake"), IsOk());
  EXPECT_THAT(metastore_->namespaces().Create(late, {"shop"}, {}),
              FailsWith(ErrorCode::kNoSuchCatalog));
}

TEST_F(RegistryTest, ANewWarehouseTakesNewTablesAndLeavesOldOnesWritable) {
  Must(Create("old"));
  options_.default_warehouse = elsewhere_;
  Restart();
  options_.default_warehouse.reset();
  Restart();
  EXPECT_TRUE(Must(Create("new"))->file.path().starts_with(elsewhere_));
  EXPECT_TRUE(Must(Send(Append("old", 1)))->file.path().starts_with(Warehouse().native()));
}

TEST_F(RegistryTest, TheServersAllowedLocationsServeEveryCatalogWhileTheyAreGiven) {
  options_.allowed_locations = {elsewhere_};
  Restart();
  EXPECT_THAT(Must(registry_->CreateProject(admin_, "other", {}))->fence.Admit(elsewhere_), IsOk());
  Must(Create("a", elsewhere_));
  options_.allowed_locations.clear();
  Restart();
  EXPECT_THAT(Load("a"), FailsWith(ErrorCode::kForbidden));
}

TEST_F(RegistryTest, ShowsAChangeOfUnknownOutcomeThatLanded) {
  store_->FailNextWrite(WriteFault::kUnknownAndLanded);
  EXPECT_THAT(registry_->CreateProject(admin_, "other", {}), FailsWith(ErrorCode::kCommitUnknown));
  EXPECT_THAT(registry_->FindProject("other"), IsOk());
}

class TokensTest : public CatalogFixture {
 protected:
  const access::Tokens tokens_ = Must(access::Tokens::Open(*store_, clock_));
  const std::string token_ = tokens_.Issue({.email = "ada@example.com"});
};

TEST_F(TokensTest, ATokenOutlivesARestartButNotItsHour) {
  Restart();
  const access::Tokens reopened = Must(access::Tokens::Open(*store_, clock_));
  clock_.Advance(access::kTokenLifetime - std::chrono::seconds(1));
  EXPECT_EQ(Must(reopened.Verify(token_)).email, "ada@example.com");
  clock_.Advance(std::chrono::seconds(2));
  EXPECT_THAT(reopened.Verify(token_), FailsWith(ErrorCode::kUnauthenticated, "expired"));
}

TEST_F(TokensTest, RefusesWhatItDidNotSign) {
  const std::string admin = tokens_.Issue(access::Principal::Administrator());
  const std::string claims = admin.substr(admin.find('.'), admin.rfind('.') - admin.find('.'));
  const std::string header = token_.substr(0, token_.find('.'));
  const std::string signature = token_.substr(token_.rfind('.'));
  const std::string no_algorithm = "eyJhbGciOiJub25lIn0";  // {"alg":"none"}
  const auto other_store = Must(store::sqlite::OpenStore(dir_.path() / "other.db"));
  const std::vector<std::string> forgeries = {
      header + claims + signature,
      header + claims + ".",
      no_algorithm + claims + ".",
      Must(access::Tokens::Open(*other_store, clock_)).Issue({.email = "ada@example.com"}),
      "a.b.c",
      ""};
  for (const std::string& forged : forgeries) {
    EXPECT_THAT(tokens_.Verify(forged), FailsWith(ErrorCode::kUnauthenticated)) << forged;
  }
}

}  // namespace
}  // namespace tarn::catalog
