#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "query/rows/workspace.h"
#include "snapshots/new_files.h"

namespace tarn::query {

constexpr std::size_t kMaxPartitionsPerWrite = 10'000;

// By `write.target-file-size-bytes`.
std::int64_t TargetFileBytes(const iceberg::TableMetadata& table);

// Has `worker` write rows as Parquet into the scratch folder, by the current spec, order and
// properties of `table`, and stores each file in the table's data folder. `rows` is as
// StoredRowsSql gives it for `schema`, which is the current one, with or without lineage. No file
// is empty, or holds more than one partition. Once for a worker.
Result<std::vector<iceberg::DataFile>> WriteDataFiles(Workspace& workspace, Worker& worker,
                                                      std::string_view rows,
                                                      const iceberg::Schema& schema,
                                                      const iceberg::TableMetadata& table,
                                                      snapshots::NewFiles& files);

// The same for rows that all belong to `partition`, of any spec, and are to make a single file. It
// is sorted throughout, and says so. Empty if there are no rows.
Result<std::optional<iceberg::DataFile>> WriteOneDataFile(
    Workspace& workspace, Worker& worker, std::string_view rows, const iceberg::Schema& schema,
    const iceberg::TableMetadata& table,
    const iceberg::ByFieldId<iceberg::PartitionValue>& partition, snapshots::NewFiles& files);

}  // namespace tarn::query
