#include <cstdint>
#include <string>
#include <utility>

#include "iceberg/json/metadata.h"
#include "iceberg/json/portable.h"
#include "iceberg/json/reading.h"
#include "iceberg/json/schema.h"
#include "iceberg/json/view_version.h"
#include "iceberg/json/writer.h"

namespace tarn::iceberg {
namespace {

Result<ViewLogEntry> ReadLogEntry(JsonObject json) {
  ViewLogEntry entry;
  entry.timestamp = TARN_TRY(ReadTimestamp(json, "timestamp-ms"));
  entry.version_id = TARN_TRY(ReadId<ViewVersionId>(json, "version-id"));
  return entry;
}

Result<ViewMetadata> ReadView(JsonObject json) {
  TARN_TRY(json.Required<std::int32_t>("format-version").and_then(CheckViewFormatVersion));
  TARN_TRY(RefuseNulls(json, {"properties"}));
  ViewMetadata view;
  view.uuid = TARN_TRY(json.Required<std::string>("view-uuid"));
  view.location = TARN_TRY(json.Required<std::string>("location"));
  view.properties = TARN_TRY(json.Or<Properties>("properties"));
  view.schemas = ShareEach(TARN_TRY(ReadObjects(json, "schemas", ReadSchema)));
  view.current_version_id = TARN_TRY(ReadId<ViewVersionId>(json, "current-version-id"));
  view.versions = ShareEach(TARN_TRY(ReadObjects(json, "versions", ReadViewVersion)));
  view.version_log = TARN_TRY(ReadObjects(json, "version-log", ReadLogEntry));
  view.unknown =
      TARN_TRY(ReadUnknown(json, {"format-version", "view-uuid", "location", "properties",
                                  "schemas", "current-version-id", "versions", "version-log"}));
  return view;
}

}  // namespace

// Outside the unnamed namespace for JsonWriter to find.
static void Write(JsonWriter& out, const ViewLogEntry& entry) {
  out.BeginObject();
  out.Member("timestamp-ms", entry.timestamp);
  out.Member("version-id", entry.version_id);
  out.EndObject();
}

Result<ViewMetadata> ParseViewMetadata(std::string_view json) {
  const boost::json::value root = TARN_TRY(ParsePortable(json));
  ViewMetadata view = TARN_TRY(FromJson<JsonObject>(root, "View metadata").and_then(ReadView));
  TARN_TRY(Validate(view));
  return view;
}

std::string SerializeViewMetadata(const ViewMetadata& view) {
  JsonWriter out;
  out.BeginObject();
  out.Member("view-uuid", view.uuid);
  out.Member("format-version", kViewFormatVersion);
  out.Member("location", view.location);
  if (!view.properties.empty()) out.Member("properties", view.properties);
  out.Member("schemas", view.schemas);
  out.Member("current-version-id", view.current_version_id);
  out.Member("versions", view.versions);
  out.Member("version-log", view.version_log);
  out.EndObject(view.unknown);
  return std::move(out).Finish();
}

}  // namespace tarn::iceberg
