#include "iceberg/view_metadata.h"

#include <tuple>
#include <utility>

#include "iceberg/by_id.h"
#include "iceberg/schema_index.h"
#include "iceberg/view_draft.h"

namespace tarn::iceberg {

const ViewVersion& CurrentVersion(const ViewMetadata& view) {
  return GetById(view.versions, view.current_version_id);
}

Status CheckViewFormatVersion(int format_version) {
  if (format_version == kViewFormatVersion) return {};
  return Invalid("Unsupported view format version: {}", format_version);
}

Status Validate(const ViewMetadata& view) {
  TARN_TRY(SortedIds(view.schemas, "schema"));
  TARN_TRY(SortedIds(view.versions, "view version"));
  for (const auto& schema : view.schemas) TARN_TRY(SchemaIndex::Build(*schema));
  const ViewVersion* current = FindById(view.versions, view.current_version_id);
  if (current == nullptr) {
    return Invalid("Cannot find current version {} in view versions", view.current_version_id);
  }
  if (FindById(view.schemas, current->schema_id) == nullptr) {
    return Invalid("Cannot find current schema with id {} in schemas", current->schema_id);
  }
  return {};
}

Result<ViewMetadata> NewView(const ViewDefinition& definition, std::string location,
                             std::string uuid, Timestamp now) {
  if (definition.version.representations.empty()) {
    return Invalid("Cannot create view without specifying a query");
  }
  ViewVersion version = definition.version;
  version.id = ViewVersionId{1};
  version.schema_id = kLastAdded<SchemaId>;
  const std::vector<ViewUpdate> updates = {
      SetLocation{std::move(location)}, AddSchema{definition.schema},
      AddViewVersion{std::move(version)}, SetCurrentViewVersion{kLastAdded<ViewVersionId>}};
  ViewDraft draft({.uuid = std::move(uuid), .properties = definition.properties}, now);
  std::ignore = TARN_TRY(draft.ApplyAll(updates));
  return std::move(draft).Finish();
}

}  // namespace tarn::iceberg
