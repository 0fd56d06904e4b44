#pragma once

#include "query/writing/rewrite.h"

namespace tarn::query {

// The same rows in fewer files. DuckDB takes longer to open a tiny file than to read it, so each
// run of them with one schema and no deletes is joined into a file of the workspace's own. Rows
// lose their lineage by that. A file that is missing or cannot be joined stays as it is.
Result<FileGroup> JoinSmallFiles(Workspace& workspace, const Source& source,
                                 const FileGroup& group);

}  // namespace tarn::query
