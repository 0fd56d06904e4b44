#include "snapshots/manifest_header.h"

#include <algorithm>
#include <cctype>
#include <ranges>

#include <fmt/ranges.h>

#include "iceberg/json/partition_spec.h"
#include "iceberg/json/schema.h"
#include "scan/planner.h"

namespace tarn::snapshots {
namespace {

using iceberg::PartitionField;
using iceberg::PrimitiveType;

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

}  // namespace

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

}  // namespace tarn::snapshots
