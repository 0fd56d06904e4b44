#include "fixtures.h"

namespace tarn::iceberg {
namespace {

std::string Repartition(int source_id, int field_id, std::string_view transform,
                        std::string_view name) {
  return fmt::format(R"({{"action":"add-spec","spec":{{"spec-id":0,"fields":[
          {{"source-id":{},"field-id":{},"transform":"{}","name":"{}"}}]}}}},
      {{"action":"set-default-spec","spec-id":-1}})",
                     source_id, field_id, transform, name);
}

constexpr std::string_view kUnpartition = R"({"action":"set-default-spec","spec-id":0})";
constexpr std::string_view kSortByNote = R"({"action":"add-sort-order","sort-order":{"order-id":9,
    "fields":[{"source-id":3,"transform":"identity","direction":"ASC","null-order":"nulls-last"}]}},
    {"action":"set-default-sort-order","sort-order-id":-1})";

TEST(Schemas, ReuseAnEqualOnesIdAndNeverLowerTheLastColumnId) {
  const TableMetadata wider = After(Orders(), EvolveJson(Column(9, "x", "int")));
  EXPECT_EQ(wider.current_schema_id, SchemaId{1});
  const TableMetadata back = After(wider, EvolveJson(kColumns));
  EXPECT_EQ(back.current_schema_id, SchemaId{0});
  EXPECT_EQ(back.schemas.size(), 2);
  EXPECT_EQ(back.last_column_id, FieldId{9});
  EXPECT_FALSE(Must(Try(back, EvolveJson(kColumns))));
}

TEST(Schemas, DifferByDocOrDefault) {
  TableMetadata table = Orders();
  for (const char* more :
       {"", R"(,"doc":"")", R"(,"write-default":"")", R"(,"write-default":"a")"}) {
    table = After(table, EvolveJson(Column(3, "note", "string", more)));
  }
  EXPECT_EQ(table.current_schema_id, SchemaId{4});
}

TEST(Schemas, CanBeRemovedOnlyWhenUnused) {
  constexpr std::string_view kRemove = R"({"action":"remove-schemas","schema-ids":[0,77]})";
  TableMetadata table = After(Orders(), AppendJson({.more = R"(,"schema-id":0)"}));
  EXPECT_THAT(Try(table, kRemove), IsInvalid("Cannot remove the current schema"));
  table = After(table, EvolveJson(Column(1, "id", "long")));
  EXPECT_THAT(Try(table, kRemove), IsInvalid("snapshot 1 uses it"));
  table = After(table,
                fmt::format(R"({},{{"action":"remove-snapshots","snapshot-ids":[1]}})", kRemove));
  EXPECT_EQ(table.schemas.size(), 1);
}

TEST(Schemas, OneRemovedInTheSameCommitIsNotReused) {
  const TableMetadata table =
      After(Orders(), fmt::format(R"({},{{"action":"remove-schemas","schema-ids":[0]}},{})",
                                  EvolveJson(Column(1, "id", "long")), EvolveJson(kColumns)));
  EXPECT_EQ(table.current_schema_id, SchemaId{2});
}

TEST(Layout, RefusesToSelectWhatIsNotThere) {
  for (const auto& [update, fault] :
       {std::pair{R"({"action":"set-current-schema","schema-id":-1})", "no schema has been added"},
        {R"({"action":"set-current-schema","schema-id":4})", "unknown schema: 4"},
        {R"({"action":"set-default-spec","spec-id":-1})", "no spec has been added"},
        {R"({"action":"set-default-spec","spec-id":4})", "default-spec-id=4"},
        {R"({"action":"set-default-sort-order","sort-order-id":4})", "default-sort-order-id=4"},
        {R"({"action":"remove-partition-specs","spec-ids":[0]})", "the default partition spec"}}) {
    EXPECT_THAT(Try(Orders(), update), IsInvalid(fault));
  }
}

TEST(Specs, AreEqualWhateverTheirFieldIds) {
  const TableMetadata table = After(Orders(), Repartition(2, 1004, "day", "at_day"));
  EXPECT_EQ(table.default_spec_id, SpecId{1});
  EXPECT_EQ(table.last_partition_id, FieldId{1004});
  EXPECT_FALSE(Must(Try(table, Repartition(2, 1005, "DAY", "at_day"))));
  EXPECT_EQ(After(table, R"({"action":"remove-partition-specs","spec-ids":[0]})").specs.size(), 1);
}

TEST(Specs, NeedSoundFieldIds) {
  EXPECT_THAT(Try(Orders(1), Repartition(2, 1001, "day", "d")), IsInvalid("sequential IDs"));
  const std::string twice =
      Replaced(Repartition(2, 1000, "day", "d"), "}]",
               R"(},{"source-id":1,"field-id":1000,"transform":"void","name":"v"}])");
  EXPECT_THAT(Try(Orders(), twice), IsInvalid("field id more than once"));
  EXPECT_THAT(Try(Orders(), Replaced(twice, R"("field-id":1000,)", "")),
              IsInvalid("1 missing of 2"));
}

TEST(Layout, OnlyTheDefaultsHoldOnToTheirColumns) {
  const std::string drop = EvolveJson(Column(1, "id", "long"));
  const TableMetadata partitioned = After(Orders(), Repartition(2, 1000, "day", "at_day"));
  EXPECT_THAT(Try(partitioned, drop), IsInvalid("Cannot find source column 2"));
  const TableMetadata dropped = After(partitioned, fmt::format("{},{}", drop, kUnpartition));
  EXPECT_THAT(Try(dropped, R"({"action":"set-default-spec","spec-id":1})"),
              IsInvalid("Cannot find source column 2"));
  EXPECT_THAT(Try(After(Orders(1), Repartition(2, 1000, "void", "at_day")), drop), IsOk());

  const TableMetadata sorted = After(Orders(), kSortByNote);
  EXPECT_EQ(sorted.default_sort_order_id, SortOrderId{1});
  EXPECT_THAT(Try(sorted, drop), IsInvalid("Cannot find source column 3"));
  EXPECT_EQ(After(sorted, drop + R"(,{"action":"set-default-sort-order","sort-order-id":0})")
                .sort_orders.size(),
            2);
}

TEST(Specs, AnOldOneStillBindsTheSchemaAsFarAsJavasReaderDoes) {
  const TableMetadata table =
      After(After(Orders(), Repartition(2, 1000, "day", "at_day")), kUnpartition);
  EXPECT_THAT(Try(table, EvolveJson(Column(2, "at", "string"))), IsInvalid("Invalid source type"));
  EXPECT_THAT(Try(table, EvolveJson(fmt::format("{},{}", kColumns, Column(4, "at_day", "int")))),
              IsInvalid("other than its source"));
}

TEST(SortOrders, KeepIdZeroForTheUnsortedOne) {
  EXPECT_THAT(Try(Orders(), Replaced(std::string(kSortByNote), ":9", ":0")), IsInvalid("has id 0"));
  const TableMetadata sorted = After(Orders(), kSortByNote);
  EXPECT_FALSE(Must(Try(sorted, kSortByNote)));
  EXPECT_FALSE(
      Must(Try(sorted, R"({"action":"add-sort-order","sort-order":{"order-id":0,"fields":[]}})")));
}

TEST(Layout, TakesThousandsOfColumnsAndOfSchemas) {
  std::string columns = Column(1, "c1", "int");
  for (int id = 2; id <= 10'000; ++id) columns += "," + Column(id, fmt::format("c{}", id), "int");
  std::string updates = EvolveJson(columns);
  for (int id = 1; id <= 2'000; ++id) updates += "," + EvolveJson(Column(id, "only", "int"));
  const TableMetadata table = Must(Try(Orders(), updates)).value();
  EXPECT_EQ(table.last_column_id, FieldId{10'000});
  EXPECT_EQ(table.current_schema_id, SchemaId{2'001});
}

}  // namespace
}  // namespace tarn::iceberg
