#include <algorithm>
#include <set>

#include "base/text.h"
#include "iceberg/by_id.h"
#include "query/writing/definitions.h"
#include "query/writing/matching.h"
#include "query/writing/table_write.h"
#include "query/writing/writer.h"

// The dispositions of a query's or a load's destination.
namespace tarn::query {
namespace {

using Destination = Writer::Destination;
using Disposition = Destination::Disposition;

constexpr int kDeliveryAttempts = 4;

Result<iceberg::TableDefinition> DefinitionFor(const Destination& destination,
                                               std::span<const bigquery::Column> columns) {
  iceberg::TableDefinition table;
  iceberg::FieldId last_id{};
  std::set<std::string> names;
  for (const bigquery::Column& column : columns) {
    if (!names.insert(FoldCase(column.name)).second) {
      return Invalid("Duplicate column names are not supported. Found duplicate: {}", column.name);
    }
    table.schema.fields.push_back(TARN_TRY(ToField(column, last_id)));
  }
  if (destination.partitioning) {
    table.spec = TARN_TRY(ToSpec(*destination.partitioning, table.schema));
  }
  table.order = TARN_TRY(bigquery::ToSortOrder(destination.clustering, table.schema));
  return table;
}

Status RequireSameLayout(const Destination& destination, const iceberg::TableMetadata& table) {
  const auto same = [](std::string_view a, std::string_view b) {
    return FoldCase(a) == FoldCase(b);
  };
  const auto has = bigquery::TimePartitioningOf(table);
  if (const auto& wanted = destination.partitioning;
      wanted && !(has && same(has->column, wanted->column) && same(has->unit, wanted->unit))) {
    return Invalid(
        "Incompatible table partitioning specification: {} is not partitioned by the "
        "{} of {}",
        Display(destination.name), wanted->unit, wanted->column);
  }
  if (!destination.clustering.empty() &&
      !std::ranges::equal(destination.clustering, bigquery::ClusteringOf(table), same)) {
    return Invalid("Incompatible table clustering specification: {} is clustered otherwise",
                   Display(destination.name));
  }
  return {};
}

// Points the fields of a spec or an order at the columns of `to` that have their sources' names.
template <class Fields>
Status Repoint(Fields& fields, const iceberg::Schema& from, const iceberg::Schema& to) {
  std::erase_if(fields, [](const auto& field) {
    return field.transform.kind == iceberg::Transform::Kind::kVoid;
  });
  for (auto& field : fields) {
    const auto old = std::ranges::find(from.fields, field.source_id, &iceberg::Field::id);
    const auto now = std::ranges::find_if(to.fields, [&](const iceberg::Field& each) {
      return old != from.fields.end() && FoldCase(each.name) == FoldCase(old->name);
    });
    if (now == to.fields.end()) {
      return Invalid("The new rows lack a column by which the table is partitioned or clustered");
    }
    field.source_id = now->id;
  }
  return {};
}

bool SameColumn(const bigquery::Column& a, const bigquery::Column& b) {
  return a.name == b.name && a.type == b.type && a.mode == b.mode && a.digits == b.digits &&
         a.description == b.description && a.max_length == b.max_length &&
         a.default_value == b.default_value && std::ranges::equal(a.fields, b.fields, SameColumn);
}

// The table takes the rows' schema, and keeps its partitioning and clustering.
Result<snapshots::Edit> EditToOverwrite(const Destination& destination, catalog::EntryPtr entry,
                                        std::span<const bigquery::Column> columns) {
  const auto& table = TableOf(*entry);
  const iceberg::Schema& old = CurrentSchema(table);
  if (std::ranges::equal(bigquery::ToColumns(old.fields), columns, SameColumn)) {
    return snapshots::Edit{.base = std::move(entry), .start = snapshots::Edit::Start::kEmptied};
  }
  iceberg::TableDefinition definition = TARN_TRY(DefinitionFor(destination, columns));
  definition.spec = DefaultSpec(table);
  definition.order = DefaultSortOrder(table);
  TARN_TRY(Repoint(definition.spec.fields, old, definition.schema));
  TARN_TRY(Repoint(definition.order.fields, old, definition.schema));
  return EditToReplace(std::move(entry), definition, std::nullopt);
}

Result<snapshots::Edit> EditToExtend(const Destination& destination, catalog::EntryPtr entry,
                                     std::span<const bigquery::Column> given) {
  const auto& table = TableOf(*entry);
  snapshots::Edit edit{.base = std::move(entry)};
  if (destination.disposition == Disposition::kTruncateData) {
    edit.start = snapshots::Edit::Start::kEmptied;
  }
  iceberg::Schema schema = CurrentSchema(table);
  std::vector<bigquery::Column> columns = bigquery::ToColumns(schema.fields);
  const bool added = destination.may_add_columns && AddMissingColumns(columns, given);
  const bool relaxed = destination.may_relax_columns && RelaxColumns(columns, given);
  if (!added && !relaxed) return edit;
  iceberg::FieldId last_id = table.last_column_id;
  TARN_TRY(Evolve(schema, columns, last_id));
  edit.layout = {iceberg::AddSchema{std::move(schema)},
                 iceberg::SetCurrentSchema{iceberg::kLastAdded<iceberg::SchemaId>}};
  return edit;
}

Status RequireEmpty(const Workspace::Parts& parts, const Destination& destination,
                    const catalog::Entry& entry) {
  const auto& table = TableOf(entry);
  const auto snapshot = CurrentSnapshotId(table);
  if (!snapshot) return {};
  scan::FileGuard guard(parts.backend, destination.call, entry);
  const auto manifests =
      TARN_TRY(parts.planner.Manifests(guard, GetById(table.snapshots, *snapshot)));
  const auto has_rows = [](const iceberg::ManifestFile& listed) {
    return listed.content == iceberg::ManifestContent::kData &&
           (listed.added_rows_count != 0 || listed.existing_rows_count != 0);
  };
  if (std::ranges::none_of(manifests, has_rows)) return {};
  return Fail(ErrorCode::kAlreadyExists, "Table already exists and has rows: {}",
              Display(destination.name));
}

Result<snapshots::Edit> EditToDeliver(catalog::Metastore& metastore, const Destination& destination,
                                      std::span<const bigquery::Column> columns) {
  const auto& [call, name] = std::tie(destination.call, destination.name);
  catalog::EntryPtr entry = TARN_TRY(
      destination.may_create ? LoadIfExists(metastore, call, name)
                             : metastore.entries().Load(call, catalog::EntryKind::kTable, name));
  if (!entry) {
    iceberg::TableDefinition definition = TARN_TRY(DefinitionFor(destination, columns));
    return EditToCreate(metastore, call, {.name = name, .definition = std::move(definition)});
  }
  TARN_TRY(RequireSameLayout(destination, TableOf(*entry)));
  return destination.disposition == Disposition::kTruncate
             ? EditToOverwrite(destination, std::move(entry), columns)
             : EditToExtend(destination, std::move(entry), columns);
}

}  // namespace

Result<RowCounts> Writer::DeliverOnce(const Destination& destination, const Feed& rows) {
  TableWrite write(workspace_, metastore_, destination.call, destination.name);
  TARN_TRY(write.Begin(TARN_TRY(EditToDeliver(metastore_, destination, rows.columns))));
  snapshots::Edit& edit = write.edit();
  if (edit.base && destination.disposition == Disposition::kEmpty) {
    edit.check = std::bind_front(RequireEmpty, workspace_.parts(), destination);
    TARN_TRY(edit.check(*edit.base));
  }
  TARN_TRY(write.ProtectSourceOf(rows.scans));
  Prepared prepared = TARN_TRY(rows.open());
  prepared.sql = TARN_TRY(MatchedRowsSql(write.schema(), rows.columns, prepared.sql));
  const RowCounts counts{.inserted = TARN_TRY(write.AddNew(prepared))};
  const Result<snapshots::Tally> landed = write.Land();
  if (!edit.base && FailedWith(landed, ErrorCode::kAlreadyExists)) {
    return Fail(ErrorCode::kCommitConflict, "Another writer has made {} meanwhile",
                Display(destination.name));
  }
  return landed.transform([&](const auto& /*removed*/) { return counts; });
}

Result<RowCounts> Writer::Deliver(const Destination& destination, const Feed& rows) {
  for (int attempt = 1;; ++attempt) {
    Result<RowCounts> counts = DeliverOnce(destination, rows);
    if (attempt == kDeliveryAttempts || !FailedWith(counts, ErrorCode::kCommitConflict)) {
      return counts;
    }
  }
}

Result<RowCounts> Writer::Deliver(const Destination& destination, const Select& rows) {
  return Deliver(destination, Feed{.columns = rows.columns,
                                   .open = [&] { return workspace_.Prepare(rows); },
                                   .scans = rows.scans});
}

}  // namespace tarn::query
