#include "iceberg/layout_draft.h"

#include <algorithm>
#include <utility>

#include "iceberg/table_validation.h"

namespace tarn::iceberg {

LayoutDraft::LayoutDraft(TableMetadata& table)
    : table_(table),
      needs_validation_(table.schemas.empty()),
      schemas_("schema", std::move(table.schemas)),
      specs_("spec", std::move(table.specs)),
      orders_("sort order", std::move(table.sort_orders)) {}

template <class Id>
bool LayoutDraft::Select(Id& selected, Id id) {
  const bool changed = std::exchange(selected, id) != id;
  needs_validation_ |= changed;
  return changed;
}

Result<bool> LayoutDraft::Apply(const AddSchema& update) {
  const SchemaIndex index = TARN_TRY(SchemaIndex::Build(update.schema));
  TARN_TRY(CheckFormatVersion(update.schema, table_.format_version));
  const SchemaId id = TARN_TRY(schemas_.NextId(SchemaId{0}));
  const bool has_new_columns = index.highest_id() > table_.last_column_id;
  table_.last_column_id = std::max(table_.last_column_id, index.highest_id());
  return schemas_.Add(update.schema, id) || has_new_columns;
}

Result<bool> LayoutDraft::Apply(const SetCurrentSchema& update) {
  const SchemaId id = TARN_TRY(schemas_.Resolve(update.id));
  if (schemas_.Find(id) == nullptr) {
    return Invalid("Cannot set current schema to unknown schema: {}", id);
  }
  return Select(table_.current_schema_id, id);
}

Result<bool> LayoutDraft::Apply(const RemoveSchemas& update) {
  for (const SchemaId id : update.ids) {
    if (id == table_.current_schema_id) return Invalid("Cannot remove the current schema");
    if (schemas_.Remove(id)) removed_schemas_.insert(id);
  }
  return !update.ids.empty();
}

Result<bool> LayoutDraft::Apply(const AddSpec& update) {
  const SchemaIndex* schema = TARN_TRY(CurrentIndex());
  TARN_TRY(CheckWritable(update.spec, *schema));
  const SpecId id = TARN_TRY(specs_.NextId(SpecId{0}));
  if (!specs_.Add(update.spec, id)) return false;
  TARN_TRY(CheckFieldIds(update.spec, table_.format_version));
  table_.last_partition_id = std::max(table_.last_partition_id, HighestFieldId(update.spec));
  return true;
}

Result<bool> LayoutDraft::Apply(const SetDefaultSpec& update) {
  const SpecId id = TARN_TRY(specs_.Resolve(update.id));
  return Select(table_.default_spec_id, id);
}

Result<bool> LayoutDraft::Apply(const RemovePartitionSpecs& update) {
  for (const SpecId id : update.ids) {
    if (id == table_.default_spec_id) return Invalid("Cannot remove the default partition spec");
    specs_.Remove(id);
  }
  return !update.ids.empty();
}

Result<bool> LayoutDraft::Apply(const AddSortOrder& update) {
  if (update.order.fields.empty()) return orders_.Add(update.order, kUnsortedOrderId);
  const SchemaIndex* schema = TARN_TRY(CurrentIndex());
  TARN_TRY(CheckWritable(update.order, *schema));
  const SortOrderId id = TARN_TRY(orders_.NextId(SortOrderId{1}));
  return orders_.Add(update.order, id);
}

Result<bool> LayoutDraft::Apply(const SetDefaultSortOrder& update) {
  const SortOrderId id = TARN_TRY(orders_.Resolve(update.id));
  return Select(table_.default_sort_order_id, id);
}

Status LayoutDraft::Finish() && {
  table_.schemas = std::move(schemas_).Release();
  table_.specs = std::move(specs_).Release();
  table_.sort_orders = std::move(orders_).Release();
  TARN_TRY(CheckRemovedSchemasAreUnused());
  return needs_validation_ ? ValidateLayout(table_) : Status();
}

Result<const SchemaIndex*> LayoutDraft::CurrentIndex() {
  const Schema* schema = schemas_.Find(table_.current_schema_id);
  if (schema == nullptr) return Invalid("Cannot add a spec or a sort order before a schema");
  auto cached = indexes_.find(schema);
  if (cached == indexes_.end()) {
    SchemaIndex index = TARN_TRY(SchemaIndex::Build(*schema));
    cached = indexes_.emplace(schema, std::move(index)).first;
  }
  return &cached->second;
}

// A client's requirements miss a snapshot that reached the main branch while it was expiring
// others.
Status LayoutDraft::CheckRemovedSchemasAreUnused() const {
  if (removed_schemas_.empty()) return {};
  for (const auto& snapshot : table_.snapshots) {
    const std::optional<SchemaId> used = snapshot->schema_id;
    if (used && removed_schemas_.contains(*used)) {
      return Invalid("Cannot remove schema {}: snapshot {} uses it", *used, snapshot->id);
    }
  }
  return {};
}

}  // namespace tarn::iceberg
