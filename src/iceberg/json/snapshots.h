#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "iceberg/table_metadata.h"

// Fast readers for the two lists that grow with every commit. Each item is the text of one object,
// and is checked in full.
namespace tarn::iceberg {

Result<std::vector<std::shared_ptr<const Snapshot>>> ParseSnapshots(
    std::span<const std::string_view> items);

Result<std::vector<SnapshotLogEntry>> ParseSnapshotLog(std::span<const std::string_view> items);

}  // namespace tarn::iceberg
