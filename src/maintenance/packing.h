#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "maintenance/rules.h"
#include "scan/file_task.h"

namespace tarn::maintenance {

constexpr std::size_t kMaxFilesPerCommit = 20'000;

// Files of one partition that are to become one, oldest first.
struct Bin {
  iceberg::SpecId spec{};
  std::vector<scan::FileTask> tasks;
  std::int64_t bytes = 0;
};

bool IsSmallFile(const iceberg::DataFile& file, std::int64_t target_bytes);

// The query worker reads only plain Parquet.
bool CanRewrite(const scan::FileTask& task);

// Chooses the files that are worth rewriting, within the budget. Bins of one spec are together.
std::vector<Bin> PackBins(std::span<const scan::FileTask> tasks, std::int64_t target_bytes,
                          const Rules& rules);

}  // namespace tarn::maintenance
