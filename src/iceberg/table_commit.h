#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/clock.h"
#include "base/result.h"
#include "iceberg/table_metadata.h"
#include "iceberg/table_requirement.h"
#include "iceberg/table_update.h"

namespace tarn::iceberg {

struct TableCommit {
  std::vector<TableRequirement> requirements;
  std::vector<TableUpdate> updates;
};

// Whether the commit asserts that the table does not exist.
bool IsCreate(const TableCommit& commit);

// Completes a staged create, starting from empty metadata and keeping the client's ids. The
// defaults serve only if the updates set no location or no UUID.
Result<TableMetadata> ApplyCreate(const TableCommit& commit, std::string default_location,
                                  std::string default_uuid, Timestamp now);

// Checks the requirements, then applies the updates in order; empty if they change nothing. A
// failed requirement, a stale sequence number or a stale row id gives kCommitConflict, and all else
// kInvalidArgument. If Java can load `base` it can load the result, whatever any clock says. The
// metadata log is left to LogPreviousFile, since several commits may share one file.
Result<std::optional<TableMetadata>> Apply(const TableMetadata& base, const TableCommit& commit,
                                           Timestamp now);

// Whether `commit` adds snapshots and the table has them all, with the same manifests.
bool HasLanded(const TableMetadata& table, const TableCommit& commit);

}  // namespace tarn::iceberg
