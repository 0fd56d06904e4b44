#include "fixtures.h"

#include "base/json/parse.h"
#include "iceberg/json/requests.h"

namespace tarn::iceberg {

bool SameJson(std::string_view a, std::string_view b) {
  return Must(ParseJson(a)) == Must(ParseJson(b));
}

std::string Replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

std::string SchemaJson(std::string_view fields, std::string_view more) {
  return fmt::format(R"({{"type":"struct","fields":[{}]{}}})", fields, more);
}

std::string Column(int id, std::string_view name, std::string_view type, std::string_view more) {
  const std::string_view quote = type.starts_with('{') ? "" : "\"";
  return fmt::format(R"({{"id":{0},"name":"{1}","required":false,"type":{2}{3}{2}{4}}})", id, name,
                     quote, type, more);
}

Result<TableMetadata> Create(std::string_view schema, std::string_view more, int format_version) {
  const auto json = TARN_TRY(ParseJson(fmt::format(R"({{"schema":{}{}}})", schema, more)));
  TableDefinition definition = TARN_TRY(ParseTableDefinition(JsonObject(json.as_object())));
  definition.properties.emplace("format-version", std::to_string(format_version));
  return NewTable(definition, kLocation, kUuid, kNow);
}

TableMetadata Orders(int format_version) {
  return Must(Create(SchemaJson(kColumns), "", format_version));
}

Result<TableCommit> CommitOf(std::string_view updates, std::string_view requirements) {
  const auto json = TARN_TRY(
      ParseJson(fmt::format(R"({{"requirements":[{}],"updates":[{}]}})", requirements, updates)));
  return ParseTableCommit(JsonObject(json.as_object()));
}

Result<std::optional<TableMetadata>> Try(const TableMetadata& base, std::string_view updates,
                                         Timestamp now) {
  const TableCommit commit = TARN_TRY(CommitOf(updates));
  return Apply(base, commit, now);
}

TableMetadata After(const TableMetadata& base, std::string_view updates, Timestamp now) {
  return Reloaded(Must(Try(base, updates, now)).value());
}

TableMetadata Reloaded(const TableMetadata& table) {
  const std::string text = SerializeTableMetadata(table);
  TableMetadata reloaded = Must(ParseTableMetadata(text));
  EXPECT_EQ(SerializeTableMetadata(reloaded), text);
  return reloaded;
}

std::string AddSnapshotJson(const TestSnapshot& snapshot) {
  const std::string parent =
      snapshot.parent ? fmt::format(R"(,"parent-snapshot-id":{})", *snapshot.parent) : "";
  return fmt::format(
      R"({{"action":"add-snapshot","snapshot":{{"snapshot-id":{0},"sequence-number":{1},)"
      R"("timestamp-ms":{2},"manifest-list":"snap-{0}.avro","summary":{{"operation":"append"}})"
      "{3}{4}}}}}",
      snapshot.id, snapshot.sequence_number, ToMillis(snapshot.timestamp), parent, snapshot.more);
}

std::string SetRefJson(std::string_view name, std::int64_t id, std::string_view type,
                       std::string_view more) {
  return fmt::format(
      R"({{"action":"set-snapshot-ref","ref-name":"{}","snapshot-id":{},"type":"{}"{}}})", name, id,
      type, more);
}

std::string AppendJson(const TestSnapshot& snapshot, std::string_view branch) {
  return AddSnapshotJson(snapshot) + "," + SetRefJson(branch, snapshot.id);
}

std::string EvolveJson(std::string_view fields) {
  return fmt::format(
      R"({{"action":"add-schema","schema":{}}},{{"action":"set-current-schema","schema-id":-1}})",
      SchemaJson(fields));
}

}  // namespace tarn::iceberg
