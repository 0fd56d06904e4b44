#include "fixtures.h"
#include "iceberg/schema_index.h"

namespace tarn::iceberg {
namespace {

using testing::ElementsAre;
using testing::Pair;

constexpr std::string_view kNestedColumns = R"(
    {"id":50,"name":"tags","required":true,"type":{"type":"map","key-id":51,"key":"string",
        "value-id":52,"value-required":true,"value":{"type":"struct","fields":[
            {"id":53,"name":"weight","type":"int","required":true}]}}},
    {"id":40,"name":"buyer","required":false,"type":{"type":"struct","fields":[
        {"id":41,"name":"city","type":"string","required":true}]}},
    {"id":30,"name":"id","type":"long","required":true},
    {"id":20,"name":"price","type":"double","required":true})";

std::string PartitionedBy(int source_id, std::string_view transform, std::string_view name = "p") {
  return fmt::format(
      R"(,"partition-spec":{{"fields":[{{"source-id":{},"field-id":7,"transform":"{}","name":"{}"}}]}})",
      source_id, transform, name);
}

std::string Nest(int depth) {
  std::string column = Column(0, "leaf", "int");
  for (int level = 1; level <= depth; ++level) column = Column(level, "s", SchemaJson(column));
  return SchemaJson(column);
}

TEST(NewTable, WritesWhatJavaWrites) {
  EXPECT_PRED2(SameJson, SerializeTableMetadata(Must(Create(SchemaJson(Column(9, "a", "int"))))),
               R"({"format-version":2,"table-uuid":"9c12d441-03fe-4693-9a96-a0705ddf69c1",
      "location":"file:///warehouse/orders","last-sequence-number":0,
      "last-updated-ms":1800000000000,"last-column-id":1,"current-schema-id":0,
      "schemas":[{"type":"struct","schema-id":0,
                  "fields":[{"id":1,"name":"a","required":false,"type":"int"}]}],
      "default-spec-id":0,"partition-specs":[{"spec-id":0,"fields":[]}],"last-partition-id":999,
      "default-sort-order-id":0,"sort-orders":[{"order-id":0,"fields":[]}],
      "properties":{"write.parquet.compression-codec":"zstd"},"current-snapshot-id":-1,"refs":{},
      "snapshots":[],"statistics":[],"partition-statistics":[],"snapshot-log":[],
      "metadata-log":[]})");
}

TEST(NewTable, NumbersSiblingsBeforeChildrenAndRemapsReferences) {
  const TableMetadata table = Reloaded(
      Must(Create(SchemaJson(kNestedColumns, R"(,"schema-id":8,"identifier-field-ids":[30])"),
                  PartitionedBy(41, "bucket[4]") + R"(,"write-order":{"order-id":5,"fields":[
          {"source-id":20,"transform":"identity","direction":"desc","null-order":"nulls-last"}]})")));
  const SchemaIndex index = Must(SchemaIndex::Build(CurrentSchema(table)));
  int id = 0;
  for (const char* name : {"tags", "buyer", "id", "price", "tags.key", "tags.value",
                           "tags.value.weight", "buyer.city"}) {
    EXPECT_EQ(index.FindId(name), FieldId{++id}) << name;
  }
  EXPECT_EQ(index.FindId("tags.weight"), FieldId{7});
  EXPECT_EQ(table.last_column_id, FieldId{8});
  EXPECT_THAT(CurrentSchema(table).identifier_field_ids, ElementsAre(FieldId{3}));
  EXPECT_EQ(DefaultSpec(table).fields.at(0).source_id, FieldId{8});
  EXPECT_EQ(table.last_partition_id, FieldId{1000});
  EXPECT_EQ(table.default_sort_order_id, SortOrderId{1});
  EXPECT_EQ(DefaultSortOrder(table).fields.at(0).source_id, FieldId{4});
}

TEST(NewTable, RefusesRepeatedIdsAndNames) {
  EXPECT_THAT(Create(SchemaJson(Column(1, "a", "int") + "," + Column(1, "b", "int"))),
              IsInvalid("multiple fields for id 1"));
  EXPECT_THAT(Create(SchemaJson(Column(1, "a.b", "int") + "," +
                                Column(2, "a", SchemaJson(Column(3, "b", "int"))))),
              IsInvalid("multiple fields for name a.b"));
}

TEST(NewTable, RefusesUnfitIdentifierFields) {
  for (const auto& [id, fault] : {std::pair{99, "does not exist"},
                                  {50, "not a primitive"},
                                  {20, "float or double"},
                                  {53, "in a list or a map"},
                                  {41, "in an optional field"}}) {
    EXPECT_THAT(
        Create(SchemaJson(kNestedColumns, fmt::format(R"(,"identifier-field-ids":[{}])", id))),
        IsInvalid(fault));
  }
  EXPECT_THAT(Create(SchemaJson(kColumns, R"(,"identifier-field-ids":[3])")),
              IsInvalid("not a required field"));
}

TEST(NewTable, RefusesSpecsThatDoNotFitTheSchema) {
  const std::string schema = SchemaJson(kNestedColumns);
  EXPECT_THAT(Create(schema, PartitionedBy(99, "identity")), IsInvalid("Cannot find source"));
  EXPECT_THAT(Create(schema, PartitionedBy(40, "identity")), IsInvalid("non-primitive"));
  EXPECT_THAT(Create(schema, PartitionedBy(53, "identity")), IsInvalid("inside a list or a map"));
  EXPECT_THAT(Create(schema, PartitionedBy(20, "day")), IsInvalid("Invalid source type double"));
  EXPECT_THAT(Create(schema, PartitionedBy(30, "identity", "price")), IsInvalid("other than its"));
  EXPECT_THAT(Create(schema, PartitionedBy(30, "identity", "")), IsInvalid("empty partition name"));
}

TEST(NewTable, NewerTypesAndInitialDefaultsNeedVersion3) {
  for (const std::string& column :
       {Column(1, "c", "variant"), Column(1, "c", SchemaJson(Column(2, "d", "timestamp_ns"))),
        Column(1, "c", "unknown"), Column(1, "c", "int", R"(,"initial-default":1)")}) {
    EXPECT_THAT(Create(SchemaJson(column)), IsInvalid("not supported until v3"));
    EXPECT_THAT(Create(SchemaJson(column), "", 3), IsOk());
  }
  EXPECT_THAT(Create(SchemaJson(Column(1, "c", "int", R"(,"write-default":1)"))), IsOk());
  EXPECT_THAT(Create(SchemaJson(Replaced(Column(1, "c", "unknown"), "false", "true")), "", 3),
              IsInvalid("required field with unknown type"));
}

TEST(NewTable, LimitsNesting) {
  EXPECT_EQ(Reloaded(Must(Create(Nest(kMaxTypeDepth)))).last_column_id, FieldId{kMaxTypeDepth + 1});
  EXPECT_THAT(Create(Nest(kMaxTypeDepth + 1)), IsInvalid("nested more than 100"));
}

TEST(NewTable, LimitsTheNamesThatChildrenInherit) {
  std::string children = Column(2, "c", "int");
  for (int id = 3; id < 80; ++id) children += "," + Column(id, std::to_string(id), "int");
  EXPECT_THAT(Create(SchemaJson(Column(1, std::string(kMiB, 'n'), SchemaJson(children)))),
              IsInvalid("full names"));
}

TEST(NewTable, StripsReservedPropertiesAndChecksOthers) {
  const auto create = [](std::string_view properties) {
    return Create(SchemaJson(kColumns), fmt::format(R"(,"properties":{{{}}})", properties));
  };
  const TableMetadata table =
      Must(create(R"("format-version":"1","uuid":"u","write.parquet.compression-codec":"gzip")"));
  EXPECT_EQ(table.format_version, 1);
  EXPECT_THAT(table.properties, ElementsAre(Pair("write.parquet.compression-codec", "gzip")));
  EXPECT_THAT(create(R"("format-version":"4")"), IsInvalid("Unsupported format version"));
  EXPECT_THAT(create(R"("format-version":"two")"), IsInvalid("integer"));
  EXPECT_THAT(create(R"("write.metadata.previous-versions-max":"all")"), IsInvalid("integer"));
  EXPECT_THAT(create(R"("commit.retry.num-retries":"-1")"), IsInvalid("negative"));
  EXPECT_THAT(create(R"("encryption.key-id":"k")"), IsInvalid("Invalid property for v2"));
  EXPECT_THAT(create(R"("write.metadata.metrics.column.x":"full")"), IsInvalid("names no column"));
  EXPECT_THAT(create(R"("write.metadata.metrics.column.note":"full")"), IsOk());
}

constexpr std::string_view kAssertCreate = R"({"type":"assert-create"})";

std::string StagedUpdates() {
  return EvolveJson(Column(7, "a", "int")) + R"(,
      {"action":"add-spec","spec":{"spec-id":0,"fields":[]}},
      {"action":"set-default-spec","spec-id":-1},
      {"action":"add-sort-order","sort-order":{"order-id":0,"fields":[]}},
      {"action":"set-default-sort-order","sort-order-id":-1})";
}

TEST(StagedCreate, KeepsTheClientsIdsUuidAndLocation) {
  const TableCommit commit = Must(CommitOf(fmt::format(R"({{"action":"assign-uuid","uuid":"{}"}},
                     {{"action":"upgrade-format-version","format-version":1}},{},
                     {{"action":"set-location","location":"s3://b/t//"}})",
                                                       kUuid, StagedUpdates()),
                                           kAssertCreate));
  ASSERT_TRUE(IsCreate(commit));
  const TableMetadata table = Reloaded(Must(ApplyCreate(commit, "file:///x", "other", kNow)));
  EXPECT_EQ(table.format_version, 1);
  EXPECT_EQ(table.uuid, kUuid);
  EXPECT_EQ(table.location, "s3://b/t");
  EXPECT_EQ(table.last_column_id, FieldId{7});
  EXPECT_TRUE(table.properties.empty());
  EXPECT_THAT(
      Try(table, R"({"action":"assign-uuid","uuid":"00000000-0000-4000-8000-000000000001"})"),
      IsInvalid("Cannot reassign uuid"));
}

TEST(StagedCreate, FallsBackOnDefaultsButNeedsALayout) {
  const auto create = [](std::string_view updates, std::string_view requirements = kAssertCreate) {
    return ApplyCreate(Must(CommitOf(updates, requirements)), kLocation, kUuid, kNow);
  };
  const TableMetadata table = Must(create(StagedUpdates()));
  EXPECT_EQ(table.uuid, kUuid);
  EXPECT_EQ(table.location, kLocation);
  EXPECT_THAT(create(""), IsInvalid("Cannot find schema"));
  EXPECT_THAT(create(EvolveJson(kColumns)), IsInvalid("Cannot find partition spec"));
  EXPECT_THAT(create(StagedUpdates(), R"({"type":"assert-create"},
                                         {"type":"assert-table-uuid","uuid":"u"})"),
              IsInvalid("Invalid create requirements"));
}

}  // namespace
}  // namespace tarn::iceberg
