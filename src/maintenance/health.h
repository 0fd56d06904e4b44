#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "maintenance/job.h"

namespace tarn::maintenance {

struct Advice {
  std::string task;
  std::string reason;
};

struct Health {
  std::map<std::string, std::int64_t> figures;
  // How many data files are of each size or more, and under the next. Sizes grow fourfold.
  std::map<std::int64_t, std::int64_t> file_sizes;
  std::vector<Advice> advice;  // What a policy with those rules would do now.
};

// Needs the right to read the table's data.
Result<Health> Examine(const Parts& parts, const catalog::Call& call, const catalog::Entry& entry,
                       const Rules& rules);

}  // namespace tarn::maintenance
