#pragma once

#include <string>
#include <vector>

#include "base/properties.h"

namespace tarn::snapshots {

// The summary's key that marks a snapshot of Tarn's own upkeep.
constexpr std::string_view kUpkeepMark = "tarn.upkeep";

// Names each Flink sink, Spark streaming query and Kafka Connect group that left its marker in a
// summary. Such a writer looks along parent links for its last one, to commit exactly once.
std::vector<std::string> StreamingWriters(const Properties& summary);

}  // namespace tarn::snapshots
