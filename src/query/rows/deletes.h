#pragma once

#include <span>
#include <string>
#include <vector>

#include "query/rows/file_rows.h"

namespace tarn::query {

// How to tell the deleted rows of data files. Those are `d`, with the `keys` and with row ids in
// which a file's number is that of its task.
struct Deletions {
  std::vector<std::pair<std::string, FieldPath>> keys;
  std::string joins;                    // Each leaves a live row as one row.
  std::vector<std::string> conditions;  // All hold for a live row.
};

// What the SQL of one scan of a table is made from.
struct ScanFiles {
  Workspace& workspace;
  const Source& source;
  scan::FileGuard& guard;
  std::span<const scan::FileTask> tasks;
  const LocalFiles& local;
  const MappedField* mapping;
};

Result<Deletions> DeletionsOf(const ScanFiles& scan);

// A field that is not in a list or a map, by the newest of the table's schemas that has it. Empty
// if there is none.
FieldPath FindFieldPath(const Source& source, iceberg::FieldId id);

}  // namespace tarn::query
