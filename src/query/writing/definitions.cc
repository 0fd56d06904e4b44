#include "query/writing/definitions.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "base/uuid.h"

namespace tarn::query {
namespace {

using iceberg::FieldId;
using iceberg::PartitionField;
using iceberg::TableMetadata;

std::vector<iceberg::TableUpdate> LayoutUpdates(iceberg::Schema schema, iceberg::PartitionSpec spec,
                                                iceberg::SortOrder order, Properties properties) {
  using namespace iceberg;
  return {AddSchema{std::move(schema)},
          SetCurrentSchema{kLastAdded<SchemaId>},
          AddSpec{std::move(spec)},
          SetDefaultSpec{kLastAdded<SpecId>},
          AddSortOrder{std::move(order)},
          SetDefaultSortOrder{kLastAdded<SortOrderId>},
          SetProperties{std::move(properties)}};
}

// Records each field's new id under its old one.
void InheritIds(std::vector<iceberg::Field>& fields, std::span<const iceberg::Field> former,
                FieldId& last_id, std::map<FieldId, FieldId>& new_ids) {
  for (iceberg::Field& field : fields) {
    const auto same = std::ranges::find_if(former, [&](const iceberg::Field& old) {
      return old.name == field.name && ToString(old.type) == ToString(field.type);
    });
    const FieldId id = same == former.end() ? NextFieldId(last_id) : same->id;
    new_ids.emplace(std::exchange(field.id, id), id);
    if (auto* nested = std::get_if<iceberg::NestedType>(&field.type)) {
      InheritIds(nested->fields,
                 same == former.end() ? std::span<const iceberg::Field>() : Children(same->type),
                 last_id, new_ids);
    }
  }
}

bool SameValues(const PartitionField& a, const PartitionField& b) {
  return a.source_id == b.source_id && ToString(a.transform) == ToString(b.transform);
}

// An id means the same values in every spec of a table.
void InheritPartitionIds(iceberg::PartitionSpec& spec, const TableMetadata& table) {
  FieldId last_id = table.last_partition_id;
  auto former =
      table.specs | std::views::transform(&iceberg::PartitionSpec::fields) | std::views::join;
  for (PartitionField& field : spec.fields) {
    const auto same = std::ranges::find_if(former, std::bind_front(SameValues, field));
    field.id = same == former.end() ? NextFieldId(last_id) : same->id;
  }
}

// In format 1 a field's id is its position, so one that goes leaves a void one behind.
void InheritPartitionPositions(iceberg::PartitionSpec& spec, const TableMetadata& table) {
  std::vector<PartitionField> fields = DefaultSpec(table).fields;
  for (PartitionField& old : fields) {
    const auto same = std::ranges::find_if(spec.fields, std::bind_front(SameValues, old));
    if (same != spec.fields.end()) {
      old.name = same->name;
      spec.fields.erase(same);
    } else if (old.transform.kind != iceberg::Transform::Kind::kVoid) {
      old.name = fmt::format("{}_{}", old.name, old.id);
      old.transform = {.kind = iceberg::Transform::Kind::kVoid};
    }
  }
  spec.fields.insert_range(spec.fields.begin(), fields);
  AssignFreshIds(spec);
}

}  // namespace

Result<catalog::EntryPtr> LoadIfExists(catalog::Metastore& metastore, const catalog::Call& call,
                                       const catalog::EntryName& name) {
  Result<catalog::EntryPtr> table =
      metastore.entries().Load(call, catalog::EntryKind::kTable, name);
  return FailedWith(table, ErrorCode::kNoSuchTable) ? nullptr : table;
}

Result<snapshots::Edit> EditToCreate(catalog::Metastore& metastore, const catalog::Call& call,
                                     const catalog::NewEntry& table) {
  const catalog::Metadata metadata = TARN_TRY(metastore.creator().Stage(call, table));
  const auto& staged = std::get<TableMetadata>(metadata);
  snapshots::Edit edit{.layout = {iceberg::AssignUuid{staged.uuid},
                                  iceberg::UpgradeFormatVersion{staged.format_version},
                                  iceberg::SetLocation{staged.location}}};
  edit.layout.append_range(LayoutUpdates(CurrentSchema(staged), DefaultSpec(staged),
                                         DefaultSortOrder(staged), staged.properties));
  return edit;
}

Result<snapshots::Edit> EditToReplace(catalog::EntryPtr table,
                                      const iceberg::TableDefinition& definition,
                                      const std::optional<std::string>& location) {
  const auto& old = std::get<TableMetadata>(table->metadata);
  TableMetadata fresh = TARN_TRY(NewTable(definition, old.location, NewUuid(), old.last_updated));
  const int format_version =
      definition.properties.contains("format-version") ? fresh.format_version : old.format_version;
  std::erase_if(fresh.properties,
                [&](const auto& each) { return !definition.properties.contains(each.first); });

  iceberg::Schema schema = CurrentSchema(fresh);
  iceberg::PartitionSpec spec = DefaultSpec(fresh);
  iceberg::SortOrder order = DefaultSortOrder(fresh);
  std::map<FieldId, FieldId> new_ids;
  FieldId last_id = old.last_column_id;
  InheritIds(schema.fields, CurrentSchema(old).fields, last_id, new_ids);
  for (const FieldId id : std::exchange(schema.identifier_field_ids, {})) {
    schema.identifier_field_ids.insert(new_ids.at(id));
  }
  for (PartitionField& field : spec.fields) field.source_id = new_ids.at(field.source_id);
  for (iceberg::SortField& field : order.fields) field.source_id = new_ids.at(field.source_id);
  (format_version == 1 ? InheritPartitionPositions : InheritPartitionIds)(spec, old);

  snapshots::Edit edit{.base = std::move(table),
                       .layout = {iceberg::UpgradeFormatVersion{format_version}},
                       .start = snapshots::Edit::Start::kAfresh};
  if (location) edit.layout.emplace_back(iceberg::SetLocation{*location});
  edit.layout.append_range(LayoutUpdates(std::move(schema), std::move(spec), std::move(order),
                                         std::move(fresh.properties)));
  return edit;
}

}  // namespace tarn::query
