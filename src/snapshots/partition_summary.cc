#include "snapshots/partition_summary.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "scan/planner.h"
#include "snapshots/metrics.h"

namespace tarn::snapshots {
namespace {

using iceberg::ManifestEntry;
using iceberg::PrimitiveType;

// The values that one partition field takes.
class ValueRange {
 public:
  void Add(const iceberg::Value& value) {
    const auto* real = std::get_if<double>(&value);
    if (std::holds_alternative<std::monostate>(value)) {
      summary_.contains_null = true;
    } else if (real != nullptr && std::isnan(*real)) {
      summary_.contains_nan = true;
    } else {
      if (!lowest_ || iceberg::Compare(value, *lowest_) <= 0) {
        lowest_ = real != nullptr ? WidenedDown(*real) : value;
      }
      if (!highest_ || iceberg::Compare(value, *highest_) >= 0) {
        highest_ = real != nullptr ? WidenedUp(*real) : value;
      }
    }
  }

  iceberg::FieldSummary Summary(const PrimitiveType& type) const {
    iceberg::FieldSummary summary = summary_;
    if (lowest_) summary.lower_bound = iceberg::EncodeBound(type, *lowest_);
    if (highest_) summary.upper_bound = iceberg::EncodeBound(type, *highest_);
    return summary;
  }

 private:
  iceberg::FieldSummary summary_{.contains_nan = false};
  std::optional<iceberg::Value> lowest_;
  std::optional<iceberg::Value> highest_;
};

}  // namespace

Result<std::vector<iceberg::FieldSummary>> ConformTuples(std::vector<ManifestEntry>& entries,
                                                         const iceberg::PartitionSpec& spec,
                                                         std::span<const PrimitiveType> types) {
  std::vector<ValueRange> ranges(types.size());
  for (ManifestEntry& entry : entries) {
    const auto old = std::exchange(entry.file.partition, {});
    for (const auto& [field, type, range] : std::views::zip(spec.fields, types, ranges)) {
      const std::int32_t id = std::to_underlying(field.id);
      const auto found = std::ranges::find(old, id, &decltype(old)::value_type::field_id);
      if (found == old.end()) {
        return Invalid("{} has no value for partition field {}", entry.file.path, field.name);
      }
      const iceberg::Value value = TARN_TRY(scan::FromPartitionValue(type, found->value));
      range.Add(value);
      entry.file.partition.emplace_back(id, scan::ToPartitionValue(type, value));
    }
  }
  return std::views::zip_transform(&ValueRange::Summary, ranges, types) |
         std::ranges::to<std::vector>();
}

}  // namespace tarn::snapshots
