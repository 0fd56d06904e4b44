#include "cli/commands/show_commands.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "base/clock.h"
#include "base/text.h"
#include "cli/client/table.h"

namespace tarn::cli {
namespace {

namespace json = boost::json;

// The item of the array `key` whose `pointer` leads to `id`; null if there is none.
json::value ItemWithId(const json::value& metadata, std::string_view key, std::string_view pointer,
                       const std::string& id) {
  for (const json::value& item : Field<JsonArray>(metadata, key).value_or(JsonArray())) {
    if (CellAt(item, pointer) == id) return item;
  }
  return nullptr;
}

Result<std::string> TypeText(const json::value& type);

Result<std::string> TypeOf(const json::value& field) {
  const json::value* type = TARN_TRY(FromJson<JsonObject>(field, "a field")).Find("type");
  return TypeText(type != nullptr ? *type : json::value());
}

Result<std::string> TypeText(const json::value& type) {
  if (type.is_string()) return std::string(type.get_string());
  const JsonObject nested = TARN_TRY(FromJson<JsonObject>(type, "a type"));
  std::vector<std::string> parts;
  for (const std::string_view key : {"element", "key", "value"}) {
    if (const json::value* part = nested.Find(key)) parts.push_back(TARN_TRY(TypeText(*part)));
  }
  for (const json::value& field : TARN_TRY(nested.Or<JsonArray>("fields"))) {
    parts.push_back(CellAt(field, "/name") + ": " + TARN_TRY(TypeOf(field)));
  }
  return fmt::format("{}<{}>", CellAt(type, "/type"), fmt::join(parts, ", "));
}

Result<std::string> ColumnsText(const json::value& schema) {
  std::vector<Row> rows;
  for (const json::value& field : TARN_TRY(Field<JsonArray>(schema, "fields"))) {
    std::string type = TARN_TRY(TypeOf(field));
    if (CellAt(field, "/required") == "true") type += " not null";
    rows.push_back({CellAt(field, "/name"), type, CellAt(field, "/doc")});
  }
  return "\n" + FormatTable({"COLUMN", "TYPE", "COMMENT"}, rows);
}

std::string PropertiesText(const json::value& holder) {
  std::vector<Row> rows;
  for (const auto& [key, value] : Field<Properties>(holder, "properties").value_or(Properties())) {
    rows.push_back({key, value});
  }
  return rows.empty() ? "" : "\n" + FormatTable({"PROPERTY", "VALUE"}, rows);
}

std::string TimeAt(const json::value& holder, std::string_view key) {
  return Field<std::int64_t>(holder, key)
      .transform([](std::int64_t millis) { return FormatTimestamp(FromMillis(millis)); })
      .value_or("");
}

Result<std::string> TableText(const json::value& outline) {
  const json::value table = TARN_TRY(Field<JsonObject>(outline, "metadata")).raw();
  const json::value head =
      ItemWithId(table, "snapshots", "/snapshot-id", CellAt(table, "/current-snapshot-id"));
  const json::value spec =
      ItemWithId(table, "partition-specs", "/spec-id", CellAt(table, "/default-spec-id"));
  std::vector<std::string> partitions;
  for (const json::value& field : TARN_TRY(Field<JsonArray>(spec, "fields"))) {
    partitions.push_back(CellAt(field, "/name"));
  }
  const std::vector<Row> facts{{"Location", CellAt(table, "/location")},
                               {"Metadata", CellAt(outline, "/metadata-location")},
                               {"Format", CellAt(table, "/format-version")},
                               {"Changed", TimeAt(table, "last-updated-ms")},
                               {"Partitions", fmt::to_string(fmt::join(partitions, ", "))},
                               {"Snapshots", CellAt(outline, "/snapshot-count")},
                               {"Current", CellAt(head, "/snapshot-id")},
                               {"Records", CellAt(head, "/summary/total-records")},
                               {"Data files", CellAt(head, "/summary/total-data-files")},
                               {"Delete files", CellAt(head, "/summary/total-delete-files")},
                               {"Bytes", CellAt(head, "/summary/total-files-size")}};
  const std::string columns = TARN_TRY(
      ColumnsText(ItemWithId(table, "schemas", "/schema-id", CellAt(table, "/current-schema-id"))));
  return FormatFacts(facts) + columns + PropertiesText(table);
}

Result<std::string> ViewText(const json::value& loaded) {
  const json::value view = TARN_TRY(Field<JsonObject>(loaded, "metadata")).raw();
  const json::value version =
      ItemWithId(view, "versions", "/version-id", CellAt(view, "/current-version-id"));
  const std::vector<Row> facts{{"Metadata", CellAt(loaded, "/metadata-location")},
                               {"Changed", TimeAt(version, "timestamp-ms")}};
  std::string text = FormatFacts(facts);
  text += TARN_TRY(
      ColumnsText(ItemWithId(view, "schemas", "/schema-id", CellAt(version, "/schema-id"))));
  for (const json::value& each : TARN_TRY(Field<JsonArray>(version, "representations"))) {
    text += fmt::format("\nIn the dialect {}:\n", Printable(CellAt(each, "/dialect")));
    for (const std::string_view line : Split(CellAt(each, "/sql"), '\n')) {
      text += "  " + Printable(line) + "\n";
    }
  }
  return text + PropertiesText(view);
}

}  // namespace

Result<Answer> Execute(const Show& command, AdminClient& client) {
  const PolicyTarget& target = command.target;
  const bool is_table = target.kind == "table";
  const json::value reply = TARN_TRY(client.Call(
      "GET", is_table ? TargetPath(target, client) + "/outline" : RestPath(target, client)));
  const std::string text = target.kind == "namespace"
                               ? PropertiesText(reply)
                               : TARN_TRY(is_table ? TableText(reply) : ViewText(reply));
  return Answer{DescribeTarget(target, client) + "\n" + text, reply};
}

Result<Answer> Execute(const ShowHistory& command, AdminClient& client) {
  json::array snapshots;
  std::vector<Row> rows;
  for (bool more = true; more && std::ssize(rows) < command.limit;) {
    const json::value page = TARN_TRY(client.Call(
        "GET", fmt::format("{}/snapshots?limit={}{}", TargetPath(command.target, client),
                           command.limit - std::ssize(rows),
                           rows.empty() ? "" : "&before=" + rows.back().front())));
    for (const json::value& snapshot : TARN_TRY(Field<JsonArray>(page, "snapshots"))) {
      snapshots.push_back(snapshot);
      rows.push_back({CellAt(snapshot, "/snapshot-id"), TimeAt(snapshot, "timestamp-ms")});
      rows.back().append_range(
          CellsAt(snapshot, {"/summary/operation", "/summary/added-records",
                             "/summary/deleted-records", "/summary/total-records"}));
    }
    more = TARN_TRY(Field<bool>(page, "more")) && !CellAt(page, "/snapshots/0").empty();
  }
  return Answer{FormatTable({"SNAPSHOT", "TIME", "OPERATION", "ADDED", "DELETED", "RECORDS"}, rows),
                json::object{{"snapshots", std::move(snapshots)}}};
}

}  // namespace tarn::cli
