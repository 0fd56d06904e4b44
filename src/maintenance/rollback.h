#pragma once

#include <optional>
#include <variant>

#include "catalog/metastore.h"

namespace tarn::maintenance {

struct Rollback {
  std::optional<iceberg::SnapshotId> from;
  iceberg::SnapshotId to{};
};

// Points the main branch at any snapshot that the table still has, or at the one that was current
// at a time. No snapshot is removed, so it can be undone in the same way.
Result<Rollback> RollBack(catalog::Metastore& metastore, const catalog::Call& call,
                          const catalog::EntryName& name,
                          std::variant<iceberg::SnapshotId, Timestamp> target);

}  // namespace tarn::maintenance
