#include "api/bigquery/table_changes.h"

#include <array>
#include <utility>

#include "api/bigquery/table_resource.h"
#include "base/text.h"
#include "bigquery/json/annotations.h"
#include "bigquery/json/definition.h"
#include "bigquery/json/schema.h"
#include "bigquery/layout_changes.h"

namespace tarn::api::bq {
namespace {

using iceberg::TableMetadata;

// The parts of externalCatalogTableOptions that say anything which the metadata does not.
struct Options {
  std::optional<std::string> file;
  std::optional<std::string> previous_file;
  std::optional<std::string> location;
  std::optional<boost::json::object> properties;
};

Result<Options> ReadOptions(JsonObject body) {
  Options options;
  const auto fields = TARN_TRY(body.Optional<JsonObject>(kTableOptions));
  if (!fields) return options;
  TARN_TRY(AcceptOnly(*fields, {"parameters", "storageDescriptor", "connectionId"}));
  if (const auto storage = TARN_TRY(fields->Optional<JsonObject>("storageDescriptor"))) {
    options.location = TARN_TRY(storage->Optional<std::string>("locationUri"));
  }
  const auto parameters = TARN_TRY(fields->Optional<JsonObject>("parameters"));
  if (!parameters) return options;
  const std::string type = TARN_TRY(parameters->Or<std::string>("table_type", "iceberg"));
  if (!EqualsIgnoringAsciiCase(type, "iceberg")) {
    return Fail(ErrorCode::kUnsupported, "Tarn keeps Iceberg tables only, not table_type {}", type);
  }
  options.file = TARN_TRY(parameters->Optional<std::string>(kMetadataLocation));
  options.previous_file = TARN_TRY(parameters->Optional<std::string>(kPreviousMetadataLocation));
  options.properties.emplace();
  for (const auto& [key, value] : parameters->raw()) {
    if (!IsDerivedParameter(key)) options.properties->emplace(key, value);
  }
  return options;
}

Status CheckTableFields(const Request& request, JsonObject body) {
  TARN_TRY(AcceptOnly(
      body, {"tableReference", "description", "friendlyName", "labels", "schema",
             "timePartitioning", "clustering", "view", "biglakeConfiguration", kTableOptions,
             // Output only, but echoed.
             "kind", "id", "etag", "type", "location", "creationTime", "lastModifiedTime",
             "numRows", "numBytes"}));
  const auto reference = TARN_TRY(body.Optional<JsonObject>("tableReference"));
  return reference ? request.CheckReference(*reference) : Status();
}

Result<std::optional<std::string>> ReadStorageUri(JsonObject body) {
  const auto fields = TARN_TRY(body.Optional<JsonObject>("biglakeConfiguration"));
  if (!fields) return std::nullopt;
  TARN_TRY(AcceptOnly(*fields, {"storageUri", "fileFormat", "tableFormat", "connectionId"}));
  const std::string files = TARN_TRY(fields->Or<std::string>("fileFormat", "PARQUET"));
  const std::string format = TARN_TRY(fields->Or<std::string>("tableFormat", "ICEBERG"));
  if (!EqualsIgnoringAsciiCase(files, "PARQUET") || !EqualsIgnoringAsciiCase(format, "ICEBERG")) {
    return Fail(ErrorCode::kUnsupported, "biglakeConfiguration must be of ICEBERG and PARQUET");
  }
  return fields->Optional<std::string>("storageUri");
}

Result<iceberg::TableDefinition> ReadDefinition(JsonObject body, const Options& options) {
  iceberg::TableDefinition table = TARN_TRY(bigquery::ReadLayout(body));
  const Properties none;
  bigquery::PropertyEditor editor(none, /*replaces=*/true);
  if (options.properties) {
    TARN_TRY(editor.TakeMap(JsonObject(*options.properties), "", /*whole=*/true, IsTableParameter));
  }
  TARN_TRY(editor.TakeAnnotations(body));
  table.properties = editor.result();
  return table;
}

// A null schema asks to have it detected, which it always is.
Result<iceberg::TableCommit> ReadLayoutChanges(const Request& request, JsonObject body,
                                               const TableMetadata& table) {
  bigquery::WantedLayout wanted;
  if (const auto given = TARN_TRY(body.Optional<JsonObject>("schema"))) {
    wanted.columns = TARN_TRY(bigquery::ReadSchema(*given));
  }
  wanted.partitioning = TARN_TRY(bigquery::ReadPartitioning(body));
  if (request.Replaces() || body.raw().contains("clustering")) {
    wanted.clustering = TARN_TRY(bigquery::ReadClustering(body));
  }
  return bigquery::LayoutChanges(table, wanted);
}

Result<catalog::Amendment> ReadTableAmendment(const Request& request, JsonObject body,
                                              const catalog::Entry& current) {
  const auto& table = TableOf(current);
  const Options options = TARN_TRY(ReadOptions(body));
  const bool repoints = options.file && *options.file != current.record.metadata_location;
  bigquery::PropertyEditor editor(table.properties, request.Replaces());
  // The parameters of a new file only repeat its properties. Those that name the current file are
  // an echo of the whole map.
  if (options.properties && !repoints) {
    const bool whole = request.Replaces() || options.file.has_value();
    TARN_TRY(editor.TakeMap(JsonObject(*options.properties), "", whole, IsTableParameter));
  }
  TARN_TRY(editor.TakeAnnotations(body));
  iceberg::TableCommit commit = TARN_TRY(ReadLayoutChanges(request, body, table));
  bigquery::AddPropertyUpdates(table.properties, editor.result(), commit.updates);
  if (repoints) {
    if (!commit.updates.empty()) return Invalid("A new metadata_location must be the only change");
    return catalog::Repoint{.file = *options.file, .previous_file = options.previous_file};
  }
  if (options.location.value_or(table.location) != table.location) {
    return Invalid("locationUri cannot change here; an Iceberg engine can change it");
  }
  return commit;
}

Result<catalog::Amendment> ReadViewAmendment(const Request& request, JsonObject body,
                                             const catalog::Entry& current) {
  const Properties& properties = catalog::PropertiesOf(current.metadata);
  bigquery::PropertyEditor editor(properties, request.Replaces());
  TARN_TRY(editor.TakeAnnotations(body));
  iceberg::ViewCommit commit;
  bigquery::AddPropertyUpdates(properties, editor.result(), commit.updates);
  return commit;
}

// Refuses any of `fields` that the body sets to something other than `shown` has.
Status RequireUnchanged(JsonObject body, const boost::json::object& shown,
                        std::initializer_list<std::string_view> fields, std::string_view where) {
  for (const std::string_view field : fields) {
    const boost::json::value* given = body.Find(field);
    if (given == nullptr || *given == boost::json::object()) continue;
    if (shown.contains(field) && shown.at(field) == *given) continue;
    return Fail(ErrorCode::kUnsupported, "Tarn cannot set `{}` {}", field, where);
  }
  return {};
}

Result<query::Query> ReadViewCreation(const Request& request, JsonObject body, JsonObject view,
                                      const std::string& name) {
  TARN_TRY(RequireUnchanged(
      body, {}, {"schema", "timePartitioning", "clustering", "biglakeConfiguration", kTableOptions},
      "on a view"));
  if (TARN_TRY(view.Or("useLegacySql", false))) {
    return Fail(ErrorCode::kUnsupported,
                "Tarn runs GoogleSQL and not legacy SQL: set useLegacySql to false");
  }
  TARN_TRY(AcceptOnly(view, {"query", "useLegacySql"}));
  query::Query query{.project = request.project()};
  query.sql = TARN_TRY(view.Required<std::string>("query"));
  query.view["table"] = ToJson(std::array{query.project, request.Dataset().front(), name});
  for (const std::string_view key : {"description", "friendlyName", "labels"}) {
    if (const boost::json::value* value = body.Find(key)) query.view[key] = *value;
  }
  return query;
}

}  // namespace

Result<Insertion> ReadInsertion(const Request& request, JsonObject body) {
  TARN_TRY(CheckTableFields(request, body));
  const JsonObject reference = TARN_TRY(body.Required<JsonObject>("tableReference"));
  catalog::EntryName name{.space = request.Dataset()};
  name.name = TARN_TRY(reference.Required<std::string>("tableId"));
  if (const auto view = TARN_TRY(body.Optional<JsonObject>("view")); view && !view->raw().empty()) {
    return ReadViewCreation(request, body, *view, name.name);
  }
  const Options options = TARN_TRY(ReadOptions(body));
  if (options.file) {
    TARN_TRY(RequireUnchanged(body, {},
                              {"description", "friendlyName", "labels", "timePartitioning",
                               "clustering", "biglakeConfiguration"},
                              "beside a metadata_location, whose file decides"));
    return catalog::Registration{.kind = catalog::EntryKind::kTable,
                                 .name = name,
                                 .file = *options.file,
                                 .repeatable = true};
  }
  catalog::NewEntry entry{.name = std::move(name)};
  entry.definition = TARN_TRY(ReadDefinition(body, options));
  entry.location = TARN_TRY(ReadStorageUri(body)).or_else([&] { return options.location; });
  return entry;
}

Result<catalog::Amendment> ReadAmendment(const Request& request, JsonObject body,
                                         const catalog::Entry& current) {
  TARN_TRY(CheckTableFields(request, body));
  if (current.record.kind == catalog::EntryKind::kTable) {
    TARN_TRY(RequireUnchanged(body, {}, {"view", "biglakeConfiguration"}, "on an existing table"));
    return ReadTableAmendment(request, body, current);
  }
  TARN_TRY(RequireUnchanged(
      body, TableJson(request, current),
      {"view", "schema", "timePartitioning", "clustering", "biglakeConfiguration", kTableOptions},
      "on a view"));
  return ReadViewAmendment(request, body, current);
}

}  // namespace tarn::api::bq
