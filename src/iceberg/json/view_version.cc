#include "iceberg/json/view_version.h"

#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "base/text.h"
#include "iceberg/json/reading.h"

namespace tarn::iceberg {
namespace {

Result<ViewRepresentation> ReadRepresentation(JsonObject json) {
  std::string type = TARN_TRY(json.Required<std::string>("type"));
  if (!EqualsIgnoringAsciiCase(type, "sql")) {
    UnknownFields unknown = TARN_TRY(ReadUnknown(json, {"type"}));
    return UnknownRepresentation{.type = std::move(type), .unknown = std::move(unknown)};
  }
  SqlRepresentation sql;
  sql.sql = TARN_TRY(json.Required<std::string>("sql"));
  sql.dialect = TARN_TRY(json.Required<std::string>("dialect"));
  sql.unknown = TARN_TRY(ReadUnknown(json, {"type", "sql", "dialect"}));
  return sql;
}

Result<std::vector<std::string>> ReadDefaultNamespace(JsonObject json) {
  auto levels = TARN_TRY(json.Required<std::vector<std::string>>("default-namespace"));
  for (const std::string& level : levels) {
    if (level.contains('\0')) return Invalid("default-namespace must not contain a null byte");
  }
  return levels;
}

void WriteRepresentation(JsonWriter& out, const SqlRepresentation& representation) {
  out.BeginObject();
  out.Member("type", "sql");
  out.Member("sql", representation.sql);
  out.Member("dialect", representation.dialect);
  out.EndObject(representation.unknown);
}

void WriteRepresentation(JsonWriter& out, const UnknownRepresentation& representation) {
  out.BeginObject();
  out.Member("type", representation.type);
  out.EndObject(representation.unknown);
}

}  // namespace

Result<ViewVersion> ReadViewVersion(JsonObject json) {
  ViewVersion version;
  version.id = TARN_TRY(ReadId<ViewVersionId>(json, "version-id"));
  version.timestamp = TARN_TRY(ReadTimestamp(json, "timestamp-ms"));
  version.schema_id = TARN_TRY(ReadId<SchemaId>(json, "schema-id"));
  version.summary = TARN_TRY(json.Required<Properties>("summary"));
  version.representations = TARN_TRY(ReadObjects(json, "representations", ReadRepresentation));
  version.default_catalog = TARN_TRY(json.Optional<std::string>("default-catalog"));
  version.default_namespace = TARN_TRY(ReadDefaultNamespace(json));
  version.unknown =
      TARN_TRY(ReadUnknown(json, {"version-id", "timestamp-ms", "schema-id", "summary",
                                  "representations", "default-catalog", "default-namespace"}));
  return version;
}

void Write(JsonWriter& out, const ViewRepresentation& representation) {
  std::visit([&](const auto& held) { WriteRepresentation(out, held); }, representation);
}

void Write(JsonWriter& out, const ViewVersion& version) {
  out.BeginObject();
  out.Member("version-id", version.id);
  out.Member("timestamp-ms", version.timestamp);
  out.Member("schema-id", version.schema_id);
  out.Member("summary", version.summary);
  out.Member("default-catalog", version.default_catalog);
  out.Member("default-namespace", version.default_namespace);
  out.Member("representations", version.representations);
  out.EndObject(version.unknown);
}

}  // namespace tarn::iceberg
