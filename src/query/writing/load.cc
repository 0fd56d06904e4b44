#include "query/writing/load.h"

#include <ranges>

#include "query/writing/definitions.h"
#include "query/writing/matching.h"
#include "query/writing/parquet_load.h"
#include "query/writing/text/json_rows.h"
#include "query/writing/text_load.h"

namespace tarn::query {
namespace {

// Null if it is yet to be made. Refuses a caller who may not write to it.
Result<catalog::EntryPtr> WritableDestination(const Workspace& workspace,
                                              catalog::Metastore& metastore,
                                              const Writer::Destination& destination) {
  const auto& [call, name] = std::tie(destination.call, destination.name);
  catalog::EntryPtr entry = TARN_TRY(
      destination.may_create ? LoadIfExists(metastore, call, name)
                             : metastore.entries().Load(call, catalog::EntryKind::kTable, name));
  if (!entry) return nullptr;
  TARN_TRY(snapshots::RequireRightToWrite(workspace.parts().backend, call, name, entry->metadata,
                                          entry.get()));
  return entry;
}

std::vector<bigquery::Column> ColumnsOfDestination(const catalog::EntryPtr& entry) {
  if (!entry) return {};
  return bigquery::ToColumns(CurrentSchema(TableOf(*entry)).fields);
}

// Gives each decimal the digits that it has in the table, since the table's would round it. Refuses
// a new column that no table can have.
Status SettleTypes(std::vector<bigquery::Column>& schema, std::span<const bigquery::Column> table) {
  for (bigquery::Column& column : schema) {
    const bigquery::Column* known = FindColumn(table, column.name);
    if (iceberg::FieldId last_id{}; known == nullptr) {
      TARN_TRY(ToField(column, last_id));
    } else {
      column.digits = known->digits;
      if (IsPlainBigNumeric(column) && !IsPlainBigNumeric(*known)) column.digits = DigitsOf(*known);
      if (!column.default_value) column.default_value = known->default_value;
      TARN_TRY(SettleTypes(column.fields, known->fields));
    }
  }
  return {};
}

}  // namespace

Result<LoadCounts> Load(Workspace& workspace, catalog::Metastore& metastore,
                        const Writer::Destination& destination, const LoadSettings& settings,
                        std::span<const LoadFile> files) {
  const auto table =
      ColumnsOfDestination(TARN_TRY(WritableDestination(workspace, metastore, destination)));
  const bool replaces = destination.disposition == Writer::Destination::Disposition::kTruncate;
  const std::span<const bigquery::Column> kept =
      std::span(table).first(replaces ? 0 : table.size());
  const bool has_schema = !settings.schema.empty();
  std::vector<bigquery::Column> columns = has_schema ? settings.schema : table;
  if (has_schema) TARN_TRY(SettleTypes(columns, kept));
  Writer writer(workspace, metastore);
  if (settings.format == LoadSettings::Format::kParquet) {
    const Feed feed = TARN_TRY(ParquetFeed(workspace, files, has_schema ? columns : kept,
                                           has_schema, settings.ignore_unknown_values));
    return LoadCounts{.rows = TARN_TRY(writer.Deliver(destination, feed)).inserted};
  }

  TextLoad text(settings, files, workspace.lease().stop);
  if (!has_schema && settings.autodetect) columns = TARN_TRY(text.Detect(kept));
  if (columns.empty()) {
    return Invalid("No schema specified on job or table: give one, or set autodetect");
  }
  CheckedRows rows(workspace, std::move(columns));
  const std::int64_t bad_records = TARN_TRY(text.Read(rows));
  const RowCounts counts = TARN_TRY(writer.Deliver(destination, TARN_TRY(rows.Finish())));
  return LoadCounts{.rows = counts.inserted, .bad_records = bad_records};
}

Result<std::vector<RowFault>> InsertAll(Workspace& workspace, catalog::Metastore& metastore,
                                        InsertIds& recent, const InsertAllRequest& request) {
  const Writer::Destination destination{.call = request.call,
                                        .name = request.name,
                                        .may_create = false,
                                        .disposition = Writer::Destination::Disposition::kAppend};
  const catalog::EntryPtr table = TARN_TRY(WritableDestination(workspace, metastore, destination));
  const std::vector<bigquery::Column> columns = ColumnsOfDestination(table);
  std::vector<RowFault> faults;
  std::vector<boost::json::object> valid;
  std::vector<std::string_view> ids;
  for (std::size_t i = 0; i < request.rows.size(); ++i) {
    auto row = text::JsonRow(*request.rows[i], columns, request.ignore_unknown_values);
    if (!row) {
      faults.emplace_back(i, std::move(row.error().message));
      continue;
    }
    valid.push_back(*std::move(row));
    ids.push_back(request.ids[i]);
  }
  if (!faults.empty() && !request.skip_invalid_rows) return faults;

  const auto insert = [&](std::span<const std::size_t> fresh) -> Status {
    CheckedRows rows(workspace, columns);
    for (const std::size_t i : fresh) TARN_TRY(rows.Add(valid[i]));
    const Feed feed = TARN_TRY(rows.Finish());
    TARN_TRY(Writer(workspace, metastore).Deliver(destination, feed));
    return {};
  };
  // The store's number tells apart two registrations of one table, and the UUID a table from an
  // earlier one with its number.
  const std::string key = fmt::format("{}/{}", std::to_underlying(table->record.id),
                                      std::get<iceberg::TableMetadata>(table->metadata).uuid);
  TARN_TRY(recent.Once(key, ids, workspace.lease().stop, insert));
  return faults;
}

}  // namespace tarn::query
