#include "snapshots/writers.h"

#include <ranges>

#include <fmt/format.h>

namespace tarn::snapshots {

std::vector<std::string> StreamingWriters(const Properties& summary) {
  std::vector<std::string> writers;
  if (const auto job = FindProperty(summary, "flink.job-id")) {
    writers.push_back(fmt::format("Flink job {}, operator {}", *job,
                                  FindProperty(summary, "flink.operator-id").value_or("unknown")));
  }
  if (const auto query = FindProperty(summary, "spark.sql.streaming.queryId")) {
    writers.push_back(fmt::format("Spark query {}", *query));
  }
  for (const std::string& key : std::views::keys(summary)) {
    if (key.starts_with("kafka.connect.offsets.")) writers.push_back(key);
  }
  return writers;
}

}  // namespace tarn::snapshots
