#include "snapshots/metrics.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "base/text.h"
#include "iceberg/row_lineage.h"
#include "iceberg/value.h"

namespace tarn::snapshots {
namespace {

using iceberg::PrimitiveType;
using iceberg::Value;
using Kind = PrimitiveType::Kind;

struct MetricsMode {
  bool counts = true;
  std::size_t bound_length = 16;  // Zero for no bounds.
};

struct Leaf {
  const PrimitiveType* type;
  MetricsMode mode;
  bool in_collection;
};

MetricsMode ModeOf(const Properties& properties, const std::string& column) {
  const std::string text = LowerCaseAscii(
      FindProperty(properties, "write.metadata.metrics.column." + column)
          .value_or(FindProperty(properties, "write.metadata.metrics.default").value_or("")));
  if (text == "none" || text == "counts") return {.counts = text == "counts", .bound_length = 0};
  if (text == "full") return {.bound_length = std::numeric_limits<std::size_t>::max()};
  constexpr std::string_view kTruncate = "truncate(";
  if (!text.starts_with(kTruncate) || !text.ends_with(')')) return {};
  const auto length =
      ParseInteger<std::size_t>(text.substr(kTruncate.size(), text.size() - kTruncate.size() - 1));
  return length ? MetricsMode{.bound_length = *length} : MetricsMode{};
}

void FindLeaves(std::span<const iceberg::Field> fields, const std::string& prefix,
                bool in_collection, const Properties& properties,
                std::map<std::int32_t, Leaf>& leaves) {
  for (const iceberg::Field& field : fields) {
    const std::string name = prefix + field.name;
    if (const auto* nested = std::get_if<iceberg::NestedType>(&field.type)) {
      FindLeaves(nested->fields, name + ".",
                 in_collection || nested->kind != iceberg::NestedType::Kind::kStruct, properties,
                 leaves);
    } else {
      leaves.emplace(std::to_underlying(field.id), Leaf{&std::get<PrimitiveType>(field.type),
                                                        ModeOf(properties, name), in_collection});
    }
  }
}

// Parquet's plain encoding is Iceberg's, but for a decimal that it stores as an integer.
std::optional<Value> PlainValue(const PrimitiveType& type, std::optional<std::string> bytes) {
  constexpr int kMaxIntegerPrecision = 18;
  if (!bytes || (type.kind == Kind::kString && !IsUtf8(*bytes))) return std::nullopt;
  if (type.kind == Kind::kDecimal && type.precision <= kMaxIntegerPrecision) {
    std::ranges::reverse(*bytes);
  }
  Result<Value> value = iceberg::DecodeBound(type, *bytes);
  if (!value) return std::nullopt;
  const auto* real = std::get_if<double>(&*value);
  if (real != nullptr && std::isnan(*real)) return std::nullopt;
  return *std::move(value);
}

struct ColumnTotals {
  std::int64_t bytes = 0;
  std::int64_t values = 0;
  std::optional<std::int64_t> nulls = 0;
  bool bounded = true;
  std::optional<Value> lowest;
  std::optional<Value> highest;

  void Add(const PrimitiveType& type, const ColumnChunk& chunk) {
    bytes += chunk.bytes;
    values += chunk.values;
    nulls = nulls && chunk.nulls ? std::optional(*nulls + *chunk.nulls) : std::nullopt;
    if (chunk.nulls == chunk.values) return;
    std::optional<Value> low = PlainValue(type, chunk.lowest);
    std::optional<Value> high = PlainValue(type, chunk.highest);
    if (!low || !high) {
      bounded = false;
      return;
    }
    if (!lowest || iceberg::Compare(*low, *lowest) < 0) lowest = std::move(low);
    if (!highest || iceberg::Compare(*high, *highest) > 0) highest = std::move(high);
  }
};

void AddBounds(iceberg::DataFile& file, std::int32_t id, const Leaf& leaf, Value lowest,
               Value highest) {
  if (std::holds_alternative<double>(lowest)) {
    lowest = WidenedDown(std::get<double>(lowest));
    highest = WidenedUp(std::get<double>(highest));
  }
  std::string lower = iceberg::EncodeBound(*leaf.type, lowest);
  std::optional<std::string> upper = iceberg::EncodeBound(*leaf.type, highest);
  if (const bool is_text = leaf.type->kind == Kind::kString;
      is_text || leaf.type->kind == Kind::kBinary) {
    lower = ShortLowerBound(std::move(lower), leaf.mode.bound_length, is_text);
    upper = ShortUpperBound(*std::move(upper), leaf.mode.bound_length, is_text);
  }
  file.lower_bounds.emplace_back(id, lower);
  if (upper) file.upper_bounds.emplace_back(id, *upper);
}

void AddColumn(iceberg::DataFile& file, std::int32_t id, const Leaf& leaf,
               const ColumnTotals& totals) {
  if (!leaf.mode.counts) return;
  file.column_sizes.emplace_back(id, totals.bytes);
  // Parquet counts an empty list as a null element.
  if (leaf.in_collection) return;
  file.value_counts.emplace_back(id, totals.values);
  if (totals.nulls) file.null_value_counts.emplace_back(id, *totals.nulls);
  if (!totals.bounded) return;
  const Kind kind = leaf.type->kind;
  if (IsFloating(*leaf.type)) file.nan_value_counts.emplace_back(id, 0);
  // Java orders UUIDs by signed halves, and the specification by bytes.
  if (kind == Kind::kUuid || leaf.mode.bound_length == 0) return;
  if (totals.lowest && totals.highest) AddBounds(file, id, leaf, *totals.lowest, *totals.highest);
}

bool ContinuesCharacter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

// Makes the last unit of `value` a higher one of the same length. False if there is none.
bool RaiseLast(std::string& value, std::size_t start, bool is_text) {
  for (std::size_t i = value.size(); i-- > start;) {
    const auto byte = static_cast<unsigned char>(value[i]);
    if (byte == 0xFF) return false;
    std::string raised = value;
    raised[i] = static_cast<char>(byte + 1);
    std::fill(raised.begin() + static_cast<std::ptrdiff_t>(i) + 1, raised.end(), '\x80');
    if (!is_text || IsUtf8(raised)) {
      value = std::move(raised);
      return true;
    }
  }
  return false;
}

}  // namespace

std::string ShortLowerBound(std::string value, std::size_t length, bool is_text) {
  std::size_t end = 0;
  for (; end < value.size() && length > 0; --length) {
    ++end;
    while (is_text && end < value.size() && ContinuesCharacter(value[end])) ++end;
  }
  value.resize(end);
  return value;
}

std::optional<std::string> ShortUpperBound(std::string value, std::size_t length, bool is_text) {
  const std::size_t whole = value.size();
  value = ShortLowerBound(std::move(value), length, is_text);
  if (value.size() == whole) return value;
  while (!value.empty()) {
    std::size_t start = value.size() - 1;
    while (is_text && start > 0 && ContinuesCharacter(value[start])) --start;
    if (RaiseLast(value, start, is_text)) return value;
    value.resize(start);
  }
  return std::nullopt;
}

Result<iceberg::DataFile> Measure(const ParquetFooter& footer,
                                  const iceberg::TableMetadata& table) {
  std::map<std::int32_t, Leaf> leaves;
  FindLeaves(CurrentSchema(table).fields, "", false, table.properties, leaves);
  iceberg::DataFile file{.record_count = footer.rows, .file_size_in_bytes = footer.file_bytes};
  for (std::size_t column = 0; column < footer.field_ids.size(); ++column) {
    const iceberg::FieldId id{footer.field_ids[column].value_or(-1)};
    // Bounds would miss the values that nulls inherit.
    if (id == iceberg::kRowIdField || id == iceberg::kLastUpdatedField) continue;
    const auto leaf = leaves.find(std::to_underlying(id));
    if (leaf == leaves.end()) {
      return Fail(ErrorCode::kInternal, "Column {} of a new file lacks its field id", column);
    }
    ColumnTotals totals;
    for (const auto& group : footer.row_groups) totals.Add(*leaf->second.type, group[column]);
    AddColumn(file, leaf->first, leaf->second, totals);
  }
  file.split_offsets.reserve(footer.row_groups.size());
  for (const auto& group : footer.row_groups) file.split_offsets.push_back(group.front().offset);
  std::ranges::sort(file.split_offsets);
  return file;
}

}  // namespace tarn::snapshots
