#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bigquery/column.h"
#include "bigquery/layout.h"
#include "iceberg/table_commit.h"

namespace tarn::bigquery {

// What is left out stays as it is.
struct WantedLayout {
  std::optional<std::vector<Column>> columns;
  std::optional<TimePartitioning> partitioning;
  std::optional<std::vector<std::string>> clustering;
};

// The commit that gives a table that layout, if BigQuery allows the change. It may have no update.
Result<iceberg::TableCommit> LayoutChanges(const iceberg::TableMetadata& table,
                                           const WantedLayout& wanted);

}  // namespace tarn::bigquery
