#pragma once

#include <optional>

#include "catalog/committer.h"
#include "scan/planner.h"
#include "snapshots/new_files.h"

namespace tarn::snapshots {

// Puts a client's append that lost a race on top of the branch's new head, under the conditions in
// docs/upkeep.md. For one commit, which it must outlive.
class AppendMerge final : public catalog::Rebaser {
 public:
  AppendMerge(const catalog::Backend& backend, scan::Planner& planner, const catalog::Call& call)
      : backend_(backend), planner_(planner), call_(call) {}

  // The manifest list that it writes is left alone, unless this is called again.
  std::optional<iceberg::TableCommit> Rebase(const catalog::Entry& base,
                                             const catalog::Metadata& current,
                                             const iceberg::TableCommit& commit) override;

  ~AppendMerge() override {
    if (list_) list_->Keep();
  }

 private:
  const catalog::Backend& backend_;
  scan::Planner& planner_;
  const catalog::Call& call_;
  std::optional<NewFiles> list_;
};

}  // namespace tarn::snapshots
