#include "maintenance/rollback.h"

#include "iceberg/ancestry.h"
#include "iceberg/by_id.h"

namespace tarn::maintenance {

Result<Rollback> RollBack(catalog::Metastore& metastore, const catalog::Call& call,
                          const catalog::EntryName& name,
                          std::variant<iceberg::SnapshotId, Timestamp> target) {
  Rollback rollback;
  const auto build = [&](const catalog::EntryPtr& current) -> Result<iceberg::TableCommit> {
    const auto& table = TableOf(*current);
    const auto* time = std::get_if<Timestamp>(&target);
    rollback.from = CurrentSnapshotId(table);
    rollback.to = time != nullptr ? TARN_TRY(SnapshotAsOf(table, *time))->id
                                  : std::get<iceberg::SnapshotId>(target);
    if (FindById(table.snapshots, rollback.to) == nullptr) {
      return Invalid("{} has no snapshot {}; it may have expired", Display(name), rollback.to);
    }
    iceberg::SetSnapshotRef move{.name = std::string(iceberg::kMainBranch)};
    if (rollback.from) move.ref = table.refs.at(move.name);
    move.ref.snapshot_id = rollback.to;
    return iceberg::TableCommit{.updates = {std::move(move)}};
  };
  TARN_TRY(metastore.committer().CommitInTurn(call, name, build));
  return rollback;
}

}  // namespace tarn::maintenance
