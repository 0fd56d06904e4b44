#include "api/bigquery/table_resource.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "bigquery/json/annotations.h"
#include "bigquery/json/definition.h"
#include "bigquery/properties.h"
#include "iceberg/by_id.h"
#include "iceberg/json/metadata.h"

namespace tarn::api::bq {
namespace {

using boost::json::object;
using iceberg::TableMetadata;

struct Statistic {
  std::string_view parameter;
  std::string_view counter;  // In a snapshot's summary.
};

constexpr auto kStatistics = std::to_array<Statistic>({
    {"numFiles", "total-data-files"},
    {"numRows", "total-records"},
    {"totalSize", "total-files-size"},
});

Properties CurrentSummary(const TableMetadata& table) {
  if (const auto id = CurrentSnapshotId(table)) return SummaryOf(GetById(table.snapshots, *id));
  return {{"total-records", "0"}, {"total-files-size", "0"}};
}

object TableOptionsJson(const catalog::Entry& entry, const TableMetadata& table,
                        const Properties& summary) {
  object parameters;
  for (const auto& [key, value] : table.properties) {
    if (IsTableParameter(key)) parameters[key] = value;
  }
  parameters[kMetadataLocation] = entry.record.metadata_location;
  if (!table.metadata_log.empty()) {
    parameters[kPreviousMetadataLocation] = *table.metadata_log.back().file;
  }
  parameters["table_type"] = "iceberg";
  parameters["EXTERNAL"] = "TRUE";
  if (!table.uuid.empty()) parameters["uuid"] = table.uuid;
  for (const auto& [parameter, counter] : kStatistics) {
    if (const auto count = FindProperty(summary, counter)) parameters[parameter] = *count;
  }
  const object serde{{"serializationLibrary", "org.apache.iceberg.mr.hive.HiveIcebergSerDe"}};
  const object storage{{"locationUri", table.location},
                       {"inputFormat", "org.apache.iceberg.mr.hive.HiveIcebergInputFormat"},
                       {"outputFormat", "org.apache.iceberg.mr.hive.HiveIcebergOutputFormat"},
                       {"serdeInfo", serde}};
  object options{{"parameters", std::move(parameters)}, {"storageDescriptor", storage}};
  if (const auto connection = FindProperty(table.properties, "bq_connection")) {
    options["connectionId"] = *connection;
  }
  return options;
}

// A summary is the writer's word, and its count of records includes those that delete files hide.
void WriteSizes(const Properties& summary, object& json) {
  const auto write = [&](std::string_view field, std::string_view counter) {
    const auto count = FindProperty(summary, counter).and_then(ParseInteger<std::int64_t>);
    if (count) json[field] = std::to_string(*count);
  };
  write("numBytes", "total-files-size");
  if (FindProperty(summary, "total-delete-files").value_or("0") == "0") {
    write("numRows", "total-records");
  }
}

void WriteContents(const catalog::Entry& entry, const TableMetadata& table, object& json) {
  const Properties summary = CurrentSummary(table);
  json["lastModifiedTime"] = bigquery::MillisText(table.last_updated);
  bigquery::WriteLayout(table, json);
  json[kTableOptions] = TableOptionsJson(entry, table, summary);
  WriteSizes(summary, json);
}

void WriteContents(const catalog::Entry& /*entry*/, const iceberg::ViewMetadata& view,
                   object& json) {
  json["lastModifiedTime"] = bigquery::MillisText(CurrentVersion(view).timestamp);
  bigquery::WriteLayout(view, json);
  if (const iceberg::SqlRepresentation* text = bigquery::TextOfView(view)) {
    json["view"] = {{"query", text->sql}, {"useLegacySql", false}};
  }
}

}  // namespace

bool IsDerivedParameter(std::string_view key) {
  return key == kMetadataLocation || key == kPreviousMetadataLocation || key == "table_type" ||
         key == "EXTERNAL" || key == "uuid" ||
         std::ranges::contains(kStatistics, key, &Statistic::parameter);
}

bool IsTableParameter(std::string_view key) {
  return !IsDerivedParameter(key) && !key.starts_with(bigquery::kOwnPrefix);
}

object TableSummary(const Request& request, std::string_view name, catalog::EntryKind kind) {
  const std::string_view dataset = request.exchange.params["dataset"];
  return {{"kind", "bigquery#table"},
          {"id", fmt::format("{}:{}.{}", request.project(), dataset, name)},
          {"tableReference",
           {{"projectId", request.project()}, {"datasetId", dataset}, {"tableId", name}}},
          {"type", kind == catalog::EntryKind::kTable ? "TABLE" : "VIEW"}};
}

object TableJson(const Request& request, const catalog::Entry& entry) {
  object json = TableSummary(request, entry.record.name, entry.record.kind);
  json["etag"] = catalog::VersionTag(entry.record);
  json["creationTime"] = bigquery::MillisText(entry.record.created);
  bigquery::WriteAnnotations(catalog::PropertiesOf(entry.metadata), json);
  std::visit([&](const auto& each) { WriteContents(entry, each, json); }, entry.metadata);
  return json;
}

}  // namespace tarn::api::bq
