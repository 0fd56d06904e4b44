#include <vector>

#include "base/json/parse.h"
#include "fixtures.h"
#include "iceberg/json/requests.h"

namespace tarn::iceberg {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string Sql(std::string_view text, std::string_view dialect = "spark") {
  return fmt::format(R"({{"type":"sql","sql":"{}","dialect":"{}"}})", text, dialect);
}

std::string VersionJson(std::string_view representations, int schema_id = 0) {
  return fmt::format(R"({{"version-id":1,"timestamp-ms":5,"schema-id":{},"summary":{{}},
      "default-namespace":["sales"],"representations":[{}],"x-version":1}})",
                     schema_id, representations);
}

Result<ViewMetadata> CreateView(std::string_view representations,
                                std::string_view properties = "") {
  const auto json = Must(ParseJson(fmt::format(
      R"({{"schema":{},"view-version":{},"properties":{{{}}}}})",
      SchemaJson(kColumns, R"(,"schema-id":7)"), VersionJson(representations, 7), properties)));
  const ViewDefinition definition = TARN_TRY(ParseViewDefinition(JsonObject(json.as_object())));
  return NewView(definition, kLocation, kUuid, kNow);
}

Result<std::optional<ViewMetadata>> Try(const ViewMetadata& base, std::string_view updates,
                                        std::string_view uuid = kUuid) {
  const auto json = Must(ParseJson(fmt::format(
      R"({{"requirements":[{{"type":"assert-view-uuid","uuid":"{}"}}],"updates":[{}]}})", uuid,
      updates)));
  const ViewCommit commit = TARN_TRY(ParseViewCommit(JsonObject(json.as_object())));
  return Apply(base, commit, kNow);
}

ViewMetadata After(const ViewMetadata& base, std::string_view updates) {
  return Must(ParseViewMetadata(SerializeViewMetadata(Must(Try(base, updates)).value())));
}

std::string Add(std::string_view representations, int schema_id = 0) {
  return fmt::format(R"({{"action":"add-view-version","view-version":{}}})",
                     VersionJson(representations, schema_id));
}

std::string Replace(std::string_view representations, int schema_id = 0) {
  return Add(representations, schema_id) +
         R"(,{"action":"set-current-view-version","view-version-id":-1})";
}

std::vector<int> VersionIds(const ViewMetadata& view) {
  std::vector<int> ids;
  ids.reserve(view.versions.size());
  for (const auto& version : view.versions) ids.push_back(std::to_underlying(version->id));
  return ids;
}

TEST(NewView, StartsAtSchemaZeroAndVersionOne) {
  const ViewMetadata view = Must(CreateView(Sql("a")));
  EXPECT_EQ(view.current_version_id, ViewVersionId{1});
  EXPECT_EQ(CurrentVersion(view).schema_id, SchemaId{0});
  EXPECT_THAT(SerializeViewMetadata(view),
              HasSubstr(R"("version-log":[{"timestamp-ms":5,"version-id":1}])"));
}

TEST(NewView, NeedsOneQueryADialect) {
  EXPECT_THAT(CreateView(""), IsInvalid("without specifying a query"));
  EXPECT_THAT(CreateView(Sql("a", "trino") + "," + Sql("b", "Trino")),
              IsInvalid("Invalid view version: Cannot add multiple queries for dialect trino"));
  EXPECT_THAT(CreateView(Sql("a"), R"("version.history.num-entries":"0")"), IsInvalid("positive"));
}

TEST(ViewCommit, ReusesAnEqualVersionAndLogsThePresentTime) {
  ViewMetadata view = After(Must(CreateView(Sql("a"))), Replace(Sql("b")));
  EXPECT_EQ(view.current_version_id, ViewVersionId{2});
  view = After(view, Replace(Sql("a")));
  EXPECT_EQ(view.current_version_id, ViewVersionId{1});
  EXPECT_EQ(view.version_log.at(2).timestamp, kNow);
  EXPECT_FALSE(Must(Try(view, Replace(Sql("a")))));
}

TEST(ViewCommit, ResolvesTheLastAddedSchema) {
  const ViewMetadata view = Must(CreateView(Sql("a")));
  const auto schema_after_adding = [&](std::string_view fields) {
    return CurrentVersion(After(view, fmt::format(R"({{"action":"add-schema","schema":{}}},{})",
                                                  SchemaJson(fields), Replace(Sql("b"), -1))))
        .schema_id;
  };
  EXPECT_EQ(schema_after_adding(Column(1, "n", "int")), SchemaId{1});
  EXPECT_EQ(schema_after_adding(kColumns), SchemaId{0});
  EXPECT_THAT(Try(view, Replace(Sql("b"), -1)), IsInvalid("no schema has been added"));
  EXPECT_THAT(Try(view, Replace(Sql("b"), 3)), IsInvalid("unknown schema: 3"));
}

TEST(ViewCommit, DropsADialectOnlyWhenAllowed) {
  const ViewMetadata view = Must(CreateView(Sql("a")));
  EXPECT_THAT(Try(view, Replace(Sql("a", "SPARK"))), IsOk());
  EXPECT_THAT(Try(view, Replace(Sql("a", "trino"))), IsInvalid("loss of view dialects"));
  EXPECT_THAT(Try(view, Replace(Sql("a", "trino")) + R"(,{"action":"set-properties",
                      "updates":{"replace.drop-dialect.allowed":"true"}})"),
              IsOk());
}

TEST(ViewCommit, ExpiresOldVersionsButNotTheCurrentOrTheNew) {
  ViewMetadata view = Must(CreateView(Sql("a"), R"("version.history.num-entries":"2")"));
  view = After(view, Add(Sql("b")) + "," + Add(Sql("c")));
  EXPECT_THAT(VersionIds(view), ElementsAre(1, 2, 3));
  view = After(view, Add(Sql("d")));
  EXPECT_THAT(VersionIds(view), ElementsAre(1, 4));
  view = After(view, Replace(Sql("e")));
  EXPECT_THAT(VersionIds(view), ElementsAre(5, 4));
  EXPECT_THAT(view.version_log,
              ElementsAre(testing::Field(&ViewLogEntry::version_id, ViewVersionId{5})));
}

TEST(ViewCommit, KeepsWhatItDoesNotUnderstand) {
  const ViewMetadata created = Must(CreateView(Sql("a") + R"(,{"type":"substrait","plan":[1]})"));
  const ViewMetadata loaded =
      Must(ParseViewMetadata(Replaced(SerializeViewMetadata(created), "{", R"({"x-view":1,)")));
  EXPECT_THAT(
      SerializeViewMetadata(After(loaded, R"({"action":"set-location","location":"s3://b"})")),
      testing::AllOf(HasSubstr(R"({"type":"substrait","plan":[1]})"), HasSubstr("x-view"),
                     HasSubstr("x-version"), HasSubstr("s3://b")));
}

TEST(ViewCommit, RefusesTheImpossible) {
  const ViewMetadata view = Must(CreateView(Sql("a")));
  EXPECT_THAT(Try(view, "", "other"), IsConflict("view UUID does not match"));
  for (const auto& [update, fault] :
       {std::pair{R"({"action":"assign-uuid","uuid":"other"})", "Cannot reassign uuid"},
        {R"({"action":"upgrade-format-version","format-version":2})", "Unsupported view format"},
        {R"({"action":"set-current-view-version","view-version-id":9})", "unknown version: 9"},
        {R"({"action":"remove-snapshots","snapshot-ids":[]})", "to a view"}}) {
    EXPECT_THAT(Try(view, update), IsInvalid(fault));
  }
}

}  // namespace
}  // namespace tarn::iceberg
