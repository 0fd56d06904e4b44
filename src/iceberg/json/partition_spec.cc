#include "iceberg/json/partition_spec.h"

#include <algorithm>
#include <string>

#include "iceberg/json/reading.h"

namespace tarn::iceberg {
namespace {

Result<PartitionField> ReadPartitionField(JsonObject json) {
  TARN_TRY(RefuseNulls(json, {"field-id"}));
  PartitionField field;
  field.name = TARN_TRY(json.Required<std::string>("name"));
  field.transform = TARN_TRY(json.Required<std::string>("transform").and_then(ParseTransform));
  field.source_id = TARN_TRY(ReadId<FieldId>(json, "source-id"));
  field.id = FieldId{TARN_TRY(json.Or<std::int32_t>("field-id"))};
  field.unknown = TARN_TRY(ReadUnknown(json, {"name", "transform", "source-id", "field-id"}));
  return field;
}

bool LacksId(const boost::json::value& field) { return !field.get_object().contains("field-id"); }

}  // namespace

Result<PartitionSpec> ReadStoredSpec(JsonObject json) {
  PartitionSpec spec = TARN_TRY(ReadSpec(json));
  spec.id = TARN_TRY(ReadId<SpecId>(json, "spec-id"));
  return spec;
}

Result<PartitionSpec> ReadSpec(JsonObject json) {
  PartitionSpec spec = TARN_TRY(ReadSpecFields(json, "fields"));
  spec.unknown = TARN_TRY(ReadUnknown(json, {"spec-id", "fields"}));
  return spec;
}

Result<PartitionSpec> ReadSpecFields(JsonObject json, std::string_view key) {
  PartitionSpec spec;
  spec.fields = TARN_TRY(ReadObjects(json, key, ReadPartitionField));
  const JsonArray items = TARN_TRY(json.Required<JsonArray>(key));
  const auto missing = std::ranges::count_if(items, LacksId);
  if (missing == std::ssize(items)) {
    AssignFreshIds(spec);
  } else if (missing > 0) {
    return Invalid("Cannot parse spec with missing field IDs: {} missing of {} fields", missing,
                   items.size());
  }
  return spec;
}

void Write(JsonWriter& out, const PartitionField& field) {
  out.BeginObject();
  out.Member("name", field.name);
  out.Member("transform", ToString(field.transform));
  out.Member("source-id", field.source_id);
  out.Member("field-id", field.id);
  out.EndObject(field.unknown);
}

void Write(JsonWriter& out, const PartitionSpec& spec) {
  out.BeginObject();
  out.Member("spec-id", spec.id);
  out.Member("fields", spec.fields);
  out.EndObject(spec.unknown);
}

}  // namespace tarn::iceberg
