#include "maintenance/retention.h"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "iceberg/json/metadata.h"
#include "snapshots/writers.h"

namespace tarn::maintenance {
namespace {

using iceberg::Snapshot;
using iceberg::SnapshotId;

class Retention {
 public:
  Retention(const iceberg::TableMetadata& table, const Rules& rules, Timestamp now)
      : table_(table), rules_(rules), now_(now) {
    for (const auto& snapshot : table.snapshots) by_id_.emplace(snapshot->id, snapshot.get());
  }

  Expired Find() && {
    for (const auto& [name, ref] : table_.refs) {
      const Snapshot& head = *by_id_.at(ref.snapshot_id);
      if (name != iceberg::kMainBranch &&
          IsOlder(head, ref.retention.max_ref_age.value_or(rules_.ref_age))) {
        expired_.refs.push_back(name);
      } else if (ref.kind == iceberg::SnapshotRef::Kind::kBranch) {
        KeepBranch(Ancestors(head), ref.retention);
      } else {
        kept_.insert(head.id);
      }
    }
    for (const auto& snapshot : table_.snapshots) {
      // One that is on no branch may be staged, and goes by age alone.
      const bool stays = kept_.contains(snapshot->id) || (!on_branches_.contains(snapshot->id) &&
                                                          !IsOlder(*snapshot, rules_.snapshot_age));
      if (!stays) expired_.snapshots.push_back(snapshot->id);
    }
    return std::move(expired_);
  }

 private:
  bool IsOlder(const Snapshot& snapshot, Duration age) const {
    return snapshot.timestamp < now_ - age;
  }

  // Starts with `head`. A client may have made the links into a ring.
  std::vector<const Snapshot*> Ancestors(const Snapshot& head) const {
    std::vector<const Snapshot*> chain{&head};
    while (chain.back()->parent_id && chain.size() < by_id_.size()) {
      const auto parent = by_id_.find(*chain.back()->parent_id);
      if (parent == by_id_.end()) break;
      chain.push_back(parent->second);
    }
    return chain;
  }

  void KeepBranch(const std::vector<const Snapshot*>& chain,
                  const iceberg::SnapshotRef::Retention& own) {
    const std::int64_t least =
        own.min_snapshots_to_keep ? *own.min_snapshots_to_keep : rules_.keep_snapshots;
    const Duration age = own.max_snapshot_age.value_or(rules_.snapshot_age);
    std::size_t count = 0;
    while (count < chain.size() && (std::cmp_less(count, least) || !IsOlder(*chain[count], age))) {
      ++count;
    }
    if (count < chain.size()) count = ReachWriters(chain, count);
    for (std::size_t i = 0; i < chain.size(); ++i) {
      on_branches_.insert(chain[i]->id);
      if (i < count) kept_.insert(chain[i]->id);
    }
  }

  // How many must stay, at least `count`. Writers' clocks differ, so it looks at the whole chain.
  std::size_t ReachWriters(const std::vector<const Snapshot*>& chain, std::size_t count) {
    std::set<std::string> met;
    for (std::size_t i = 0; i < chain.size(); ++i) {
      if (IsOlder(*chain[i], rules_.writer_age)) continue;
      for (std::string& writer : snapshots::StreamingWriters(SummaryOf(*chain[i]))) {
        if (!met.insert(writer).second || i < count) continue;
        count = i + 1;
        expired_.writers.push_back(std::move(writer));
      }
    }
    return count;
  }

  const iceberg::TableMetadata& table_;
  const Rules& rules_;
  const Timestamp now_;
  std::unordered_map<SnapshotId, const Snapshot*> by_id_;
  std::unordered_set<SnapshotId> kept_;
  std::unordered_set<SnapshotId> on_branches_;
  Expired expired_;
};

}  // namespace

iceberg::TableCommit Expired::Commit() const {
  iceberg::TableCommit commit;
  for (const std::string& ref : refs) commit.updates.emplace_back(iceberg::RemoveSnapshotRef{ref});
  commit.updates.emplace_back(iceberg::RemoveSnapshots{snapshots});
  return commit;
}

Expired FindExpired(const iceberg::TableMetadata& table, const Rules& rules, Timestamp now) {
  return Retention(table, rules, now).Find();
}

}  // namespace tarn::maintenance
