#pragma once

#include <optional>
#include <span>

#include "query/rows/workspace.h"

namespace tarn::query {

// DuckDB does not say in which file it met a damaged page. This reads halves of `tasks` until one
// fails alone, and gives its error with its name. Empty if none does.
std::optional<Error> FindUnreadableFile(Workspace& workspace, SourceId table,
                                        std::span<const scan::FileTask> tasks);

}  // namespace tarn::query
