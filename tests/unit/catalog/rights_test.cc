#include "access/custom_roles.h"
#include "fixture.h"

namespace tarn::catalog {
namespace {

class RightsTest : public CatalogFixture {
 protected:
  RightsTest() { Must(Create("a")); }

  Result<EntryPtr> LoadAs(const Sender& sender, const std::string& table) {
    return metastore_->entries().Load(NewCall("", sender), EntryKind::kTable, InShop(table));
  }

  const access::Principal admin_ = access::Principal::Administrator();
  const Sender ada_{.caller = {.email = "ada@example.com"}};
  const Sender stranger_{.caller = {.email = "stranger@example.com"}};
};

TEST_F(RightsTest, EachCommitOfABatchIsJudgedByItsOwnCaller) {
  Grant("roles/bigquery.dataViewer", "user:ada@example.com");
  const std::vector edits = {SetProperty("a", "x"), SetProperty("a", "y"), SetProperty("a", "z")};
  for (const auto& senders :
       {std::vector{Sender(), ada_, stranger_}, {stranger_, ada_, Sender()}}) {
    const auto results = SendTogether(edits, senders);
    for (std::size_t i = 0; i < senders.size(); ++i) {
      EXPECT_EQ(FailedWith(results[i], ErrorCode::kForbidden),
                !senders[i].caller.is_administrator());
    }
    EXPECT_FALSE(TableOf(Must(Load("a"))).properties.contains("y"));
    Must(Send({.table = "a", .updates = R"({"action":"remove-properties","removals":["x","z"]})"}));
  }
}

TEST_F(RightsTest, ABatchLendsNobodyTheRightToAnotherTablesFolder) {
  const std::string folder = TableOf(Must(Create("b"))).location + "/inner";
  Grant("roles/bigquery.dataEditor", "user:ada@example.com", "a");
  const auto results = SendTogether(
      {SetProperty("a", "x"), SetProperty("a", "write.metadata.path", folder)}, {Sender(), ada_});
  EXPECT_THAT(results[0], IsOk());
  EXPECT_THAT(results[1], FailsWith(ErrorCode::kForbidden, "bigquery.tables.updateData"));
  EXPECT_FALSE(std::filesystem::exists(Must(Location::Parse(folder)).path()));
}

TEST_F(RightsTest, TheCacheServesNobodyWhoseRightIsGone) {
  Grant("roles/biglake.viewer", "domain:example.com");
  const auto cached = [&] {
    return metastore_->entries().LoadIfCached(NewCall("", ada_), EntryKind::kTable, InShop("a"),
                                              std::chrono::steady_clock::now());
  };
  EXPECT_THAT(LoadAs(ada_, "a"), IsOk());
  Grant("roles/biglake.viewer", "domain:example.org");
  EXPECT_EQ(cached(), nullptr);
  EXPECT_THAT(LoadAs(ada_, "a"), FailsWith(ErrorCode::kForbidden, "bigquery.tables.get"));
}

TEST_F(RightsTest, AGrantFollowsItsTableAndEndsWithIt) {
  Grant("roles/bigquery.dataViewer", "user:Ada@Example.com", "a");
  Must(Rename("a", "b"));
  Must(Create("a"));
  Restart();
  EXPECT_THAT(LoadAs(ada_, "a"), FailsWith(ErrorCode::kForbidden));
  EXPECT_THAT(LoadAs(ada_, "b"), IsOk());
  Must(Drop("b"));
  Must(Create("b"));
  EXPECT_THAT(LoadAs(ada_, "b"), FailsWith(ErrorCode::kForbidden));
}

TEST_F(RightsTest, ALandedCommitIsNotRefusedAfterItsRightIsGone) {
  Grant("roles/bigquery.dataEditor", "user:ada@example.com");
  Must(Send(Append("a", 1), ada_));
  Grant("roles/bigquery.jobUser", "user:ada@example.com");
  EXPECT_THAT(Send(Append("a", 1), ada_),
              FailsWith(ErrorCode::kCommitUnknown, "succeeded earlier"));
  EXPECT_THAT(Send(Append("a", 2), ada_), FailsWith(ErrorCode::kForbidden));
}

TEST_F(RightsTest, ARevocationOfUnknownOutcomeTakesEffectIfItLanded) {
  access::CustomRoles roles(*store_, clock_, *authorizer_);
  const auto role =
      Must(roles.Create(admin_, "lake", "peek", {.permissions = {"bigquery.tables.get"}}));
  Grant(role.name, "user:ada@example.com");
  EXPECT_THAT(LoadAs(ada_, "a"), IsOk());
  store_->FailNextWrite(WriteFault::kUnknownAndLanded);
  EXPECT_THAT(roles.Delete(admin_, "lake", "peek"), FailsWith(ErrorCode::kCommitUnknown));
  EXPECT_THAT(LoadAs(ada_, "a"), FailsWith(ErrorCode::kForbidden));
}

TEST_F(RightsTest, EveryDenialOfAFloodIsListedOrCounted) {
  constexpr std::size_t kFlood = 3 * access::kMaxDenialsPerSecond;
  access::AuditLog audit = OpenAuditLog();
  for (std::size_t i = 0; i < kFlood; ++i) audit.Denied({.action = "GET"});
  audit.Denied({.principal = "ada@example.com", .action = "POST"});

  std::map<std::string, std::size_t> counts;
  for (store::ChangeQuery query{.limit = 500};;) {
    const auto entries = Must(audit.Read(admin_, query));
    if (entries.empty()) break;
    for (const auto& entry : entries) {
      counts[entry.action] += entry.action == "audit.overflow" ? std::stoul(entry.detail) : 1;
    }
    query.after = entries.back().id;
  }
  EXPECT_EQ(counts["GET"] + counts["audit.overflow"], kFlood);
  EXPECT_EQ(counts["POST"], 1);
  EXPECT_EQ(counts["table.create"], 1);
  EXPECT_THAT(audit.Read(ada_.caller, {.project = "lake"}), FailsWith(ErrorCode::kForbidden));
}

}  // namespace
}  // namespace tarn::catalog
