#include "snapshots/manifest_writer.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstring>
#include <ranges>

#include <fmt/ranges.h>

#include "base/crypto.h"
#include "base/uuid.h"
#include "iceberg/by_id.h"
#include "iceberg/json/partition_spec.h"
#include "iceberg/json/schema.h"
#include "scan/planner.h"
#include "snapshots/metrics.h"

namespace tarn::snapshots {
namespace {

using iceberg::EntryStatus;
using iceberg::ManifestEntry;
using iceberg::PartitionField;
using iceberg::PrimitiveType;

constexpr std::int64_t kFormat1BlockBytes = 64 * kMiB;

iceberg::SnapshotId NewSnapshotId() {
  std::uint64_t bits = 0;
  std::memcpy(&bits, RandomBytes(sizeof bits).data(), sizeof bits);
  return iceberg::SnapshotId{static_cast<std::int64_t>(bits >> 1U)};
}

const iceberg::Field* FindField(std::span<const iceberg::Field> fields, iceberg::FieldId id) {
  for (const iceberg::Field& field : fields) {
    if (field.id == id) return &field;
    if (const iceberg::Field* inner = FindField(Children(field.type), id)) return inner;
  }
  return nullptr;
}

// The current schema if it is `wanted`, or else the latest that is; null if none is.
template <class Wanted>
const iceberg::Schema* LatestSchema(const iceberg::TableMetadata& table, const Wanted& wanted) {
  if (wanted(CurrentSchema(table))) return &CurrentSchema(table);
  for (const auto& schema : std::views::reverse(table.schemas)) {
    if (wanted(*schema)) return schema.get();
  }
  return nullptr;
}

std::string AvroName(std::string_view name) {
  std::string safe = std::isdigit(static_cast<unsigned char>(name.front())) != 0 ? "_" : "";
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    safe += std::isalnum(byte) != 0 || c == '_' ? std::string(1, c) : fmt::format("_x{:X}", byte);
  }
  return safe;
}

std::string AvroType(const PrimitiveType& type, iceberg::FieldId id) {
  using enum PrimitiveType::Kind;
  const auto fixed = [&](std::size_t size, std::string_view rest) {
    return fmt::format(R"({{"type":"fixed","name":"fixed_{}","size":{}{}}})", id, size, rest);
  };
  const auto timestamp = [](std::string_view unit, bool zoned) {
    return fmt::format(R"({{"type":"long","logicalType":"timestamp-{}","adjust-to-utc":{}}})", unit,
                       zoned);
  };
  switch (type.kind) {
    case kDate:
      return R"({"type":"int","logicalType":"date"})";
    case kTime:
      return R"({"type":"long","logicalType":"time-micros"})";
    case kTimestamp:
    case kTimestampTz:
      return timestamp("micros", type.kind == kTimestampTz);
    case kTimestampNs:
    case kTimestampTzNs:
      return timestamp("nanos", type.kind == kTimestampTzNs);
    case kUuid:
      return fixed(16, R"(,"logicalType":"uuid")");
    case kFixed:
      return fixed(static_cast<std::size_t>(type.length), "");
    case kDecimal:
      return fixed(std::get<std::string>(scan::ToPartitionValue(type, iceberg::Int128{0})).size(),
                   fmt::format(R"(,"logicalType":"decimal","precision":{},"scale":{})",
                               type.precision, type.scale));
    case kBoolean:
    case kInt:
    case kLong:
    case kFloat:
    case kDouble:
    case kString:
      return fmt::format(R"("{}")", ToString(type));
    default:
      return R"("bytes")";
  }
}

template <class T>
std::string JsonOf(const T& value) {
  iceberg::JsonWriter out;
  Write(out, value);
  return std::move(out).Finish();
}

iceberg::ManifestOptions OptionsFor(const iceberg::TableMetadata& table,
                                    const iceberg::PartitionSpec& spec,
                                    std::span<const PrimitiveType> types) {
  // Readers bind the header's spec to the header's schema.
  const iceberg::Schema* schema = LatestSchema(table, [&](const iceberg::Schema& each) {
    return std::ranges::all_of(spec.fields, [&](const PartitionField& field) {
      return FindField(each.fields, field.source_id) != nullptr;
    });
  });
  if (schema == nullptr) schema = &CurrentSchema(table);
  std::vector<std::string> fields;
  for (const auto& [field, type] : std::views::zip(spec.fields, types)) {
    fields.push_back(
        fmt::format(R"({{"name":"{}","type":["null",{}],"default":null,"field-id":{}}})",
                    AvroName(field.name), AvroType(type, field.id), field.id));
  }
  return {.format_version = table.format_version,
          .schema = JsonOf(*schema),
          .schema_id = std::to_underlying(schema->id),
          .partition_spec = JsonOf(spec.fields),
          .partition_spec_id = std::to_underlying(spec.id),
          .partition_avro_fields = fmt::format("[{}]", fmt::join(fields, ","))};
}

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

// Gives each tuple the spec's order and `types`, which may be wider than when it was written.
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

}  // namespace

Result<std::vector<PrimitiveType>> PartitionTypes(const iceberg::TableMetadata& table,
                                                  const iceberg::PartitionSpec& spec) {
  std::vector<PrimitiveType> types;
  for (const PartitionField& field : spec.fields) {
    const iceberg::Field* source = nullptr;
    LatestSchema(table, [&](const iceberg::Schema& schema) {
      source = FindField(schema.fields, field.source_id);
      return source != nullptr;
    });
    if (source != nullptr && std::holds_alternative<PrimitiveType>(source->type)) {
      types.push_back(TARN_TRY(ResultType(field.transform, std::get<PrimitiveType>(source->type))));
    } else if (field.transform.kind == iceberg::Transform::Kind::kVoid) {
      types.push_back({.kind = PrimitiveType::Kind::kInt});
    } else {
      return Fail(ErrorCode::kUnsupported, "No schema has the source of partition field {}",
                  field.name);
    }
  }
  return types;
}

ManifestWriter::ManifestWriter(const iceberg::TableMetadata& table, std::string folder,
                               NewFiles& files, std::optional<iceberg::SnapshotId> id)
    : table_(table),
      folder_(std::move(folder)),
      files_(files),
      snapshot_id_(id ? *id : NewSnapshotId()),
      sequence_number_(table.format_version == 1 ? 0 : table.last_sequence_number + 1),
      uuid_(NewUuid()) {}

Result<iceberg::ManifestFile> ManifestWriter::Write(iceberg::SpecId spec_id,
                                                    std::vector<ManifestEntry> entries) {
  const iceberg::PartitionSpec* spec = FindById(table_.specs, spec_id);
  if (spec == nullptr) return Invalid("The table has no partition spec {}", spec_id);
  const std::vector<PrimitiveType> types = TARN_TRY(PartitionTypes(table_, *spec));
  iceberg::ManifestFile listed{.path = fmt::format("{}/{}-m{}.avro", folder_, uuid_, written_++),
                               .partition_spec_id = std::to_underlying(spec_id),
                               .sequence_number = sequence_number_,
                               .min_sequence_number = sequence_number_,
                               .added_snapshot_id = std::to_underlying(snapshot_id_)};
  listed.partitions = TARN_TRY(ConformTuples(entries, *spec, types));
  for (ManifestEntry& entry : entries) {
    if (table_.format_version == 1) entry.file.block_size_in_bytes = kFormat1BlockBytes;
    if (entry.status != EntryStatus::kExisting) {
      entry.snapshot_id = listed.added_snapshot_id;
    } else if (!entry.sequence_number) {
      return Invalid("A manifest gives {} no sequence number", entry.file.path);
    }
    if (entry.status != EntryStatus::kDeleted && entry.sequence_number) {
      listed.min_sequence_number = std::min(listed.min_sequence_number, *entry.sequence_number);
    }
  }
  const std::string bytes = TARN_TRY(WriteManifest(entries, OptionsFor(table_, *spec, types)));
  TARN_TRY(files_.Create(listed.path, bytes));
  listed.length = std::ssize(bytes);
  return WithCounts(std::move(listed), entries);
}

Result<ManifestWriter::List> ManifestWriter::WriteList(std::vector<iceberg::ManifestFile> manifests,
                                                       std::optional<iceberg::SnapshotId> parent) {
  List list{.path = fmt::format("{}/snap-{}-1-{}.avro", folder_, snapshot_id_, uuid_)};
  if (table_.format_version >= iceberg::kRowLineageSince) {
    iceberg::RowRange& rows = list.rows.emplace(table_.next_row_id);
    for (iceberg::ManifestFile& manifest : manifests) {
      if (manifest.content != iceberg::ManifestContent::kData || manifest.first_row_id) continue;
      manifest.first_row_id = rows.first_row_id + rows.added_rows;
      rows.added_rows +=
          manifest.added_rows_count.value_or(0) + manifest.existing_rows_count.value_or(0);
    }
  }
  iceberg::ManifestListOptions options{.format_version = table_.format_version,
                                       .snapshot_id = std::to_underlying(snapshot_id_),
                                       .sequence_number = sequence_number_,
                                       .first_row_id = table_.next_row_id};
  if (parent) options.parent_snapshot_id = std::to_underlying(*parent);
  const std::string bytes = TARN_TRY(WriteManifestList(manifests, options));
  TARN_TRY(files_.Create(list.path, bytes));
  return list;
}

}  // namespace tarn::snapshots
