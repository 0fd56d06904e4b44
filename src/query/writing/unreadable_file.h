#pragma once

#include <span>

#include "query/rows/workspace.h"

namespace tarn::query {

// DuckDB does not say in which file it met a damaged page. This reads halves of `tasks`, of which
// there are some, until one file fails alone, and names it.
Status RequireEachReadable(Workspace& workspace, SourceId table,
                           std::span<const scan::FileTask> tasks);

}  // namespace tarn::query
