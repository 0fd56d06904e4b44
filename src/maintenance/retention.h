#pragma once

#include <string>
#include <vector>

#include "iceberg/table_commit.h"
#include "maintenance/rules.h"

namespace tarn::maintenance {

struct Expired {
  std::vector<std::string> refs;
  std::vector<iceberg::SnapshotId> snapshots;
  std::vector<std::string> writers;  // Those for whose sake others stay.

  iceberg::TableCommit Commit() const;
};

// What Iceberg's own expiry would remove, but for the snapshots between a branch's head and the
// last marker of each streaming writer that was active within `writer_age`.
Expired FindExpired(const iceberg::TableMetadata& table, const Rules& rules, Timestamp now);

}  // namespace tarn::maintenance
