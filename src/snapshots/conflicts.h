#pragma once

#include "snapshots/edit.h"

namespace tarn::snapshots {

// These fail with kCommitConflict if an edit cannot land on `current`. Its base must not be null.

// Requires the same table, to whose schema and specs the edit's files and layout still fit.
Status CheckLayout(const Edit& edit, const iceberg::TableMetadata& current);

// Requires that exactly the same delete files apply to each removed file. Otherwise rows that
// another writer deleted would come back with the files that take their place. A compaction goes
// past new equality deletes, and requires that the table's history has only grown.
Status CheckDeletes(const Edit& edit, const catalog::Call& call, const catalog::Entry& current,
                    scan::Planner& planner, scan::FileGuard& guard);

}  // namespace tarn::snapshots
