#pragma once

#include <span>
#include <vector>

#include "query/rows/workspace.h"
#include "snapshots/new_files.h"

namespace tarn::query {

// Files of one partition.
using FileGroup = std::vector<scan::FileTask>;

// Writes the live rows of each group into one file of the same partition, in the table's sort
// order and with their lineage. A group without live rows gives none.
Result<std::vector<iceberg::DataFile>> RewriteFiles(Workspace& workspace, SourceId table,
                                                    std::span<const FileGroup> groups,
                                                    snapshots::NewFiles& files);

}  // namespace tarn::query
