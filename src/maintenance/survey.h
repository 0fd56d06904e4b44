#pragma once

#include <cstdint>
#include <vector>

#include "maintenance/packing.h"
#include "scan/planner.h"

namespace tarn::maintenance {

// The files of a table's main branch, and what a compaction would do to them.
struct Survey {
  std::vector<scan::FileTask> tasks;
  std::vector<scan::LiveFile> deletes;  // Also those that apply to no file.
  std::int64_t manifests = 0;
  std::int64_t target_bytes = 0;

  std::vector<Bin> bins;
  std::int64_t dangling_deletes = 0;
  std::int64_t mergeable_manifests = 0;  // Zero unless there are enough to merge.

  bool WantsCompaction(const Rules& rules) const {
    return !bins.empty() || mergeable_manifests > 0 ||
           dangling_deletes >= (rules.thorough ? 1 : rules.min_files);
  }
};

// Needs the right to read the table's data.
Result<Survey> SurveyTable(const catalog::Backend& backend, scan::Planner& planner,
                           const catalog::Call& call, const catalog::Entry& entry,
                           const Rules& rules);

}  // namespace tarn::maintenance
