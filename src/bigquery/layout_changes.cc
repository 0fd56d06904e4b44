#include "bigquery/layout_changes.h"

#include <utility>

namespace tarn::bigquery {

Result<iceberg::TableCommit> LayoutChanges(const iceberg::TableMetadata& table,
                                           const WantedLayout& wanted) {
  iceberg::TableCommit commit;
  iceberg::Schema schema = CurrentSchema(table);
  if (wanted.columns) {
    iceberg::FieldId last_id = table.last_column_id;
    TARN_TRY(Evolve(schema, *wanted.columns, last_id));
    if (Signature(schema) != Signature(CurrentSchema(table))) {
      commit.updates = {iceberg::AddSchema{schema},
                        iceberg::SetCurrentSchema{iceberg::kLastAdded<iceberg::SchemaId>}};
    }
  }
  if (wanted.partitioning && wanted.partitioning != TimePartitioningOf(table)) {
    return Invalid("timePartitioning cannot change here; an Iceberg engine can change it");
  }
  if (wanted.clustering && *wanted.clustering != ClusteringOf(table)) {
    iceberg::SortOrder order = TARN_TRY(ToSortOrder(*wanted.clustering, schema));
    commit.updates.emplace_back(iceberg::AddSortOrder{std::move(order)});
    commit.updates.emplace_back(
        iceberg::SetDefaultSortOrder{iceberg::kLastAdded<iceberg::SortOrderId>});
  }
  return commit;
}

}  // namespace tarn::bigquery
