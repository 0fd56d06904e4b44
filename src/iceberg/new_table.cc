#include <array>
#include <map>
#include <ranges>
#include <string_view>
#include <utility>

#include "iceberg/integer_property.h"
#include "iceberg/schema_index.h"
#include "iceberg/table_commit.h"
#include "iceberg/table_metadata.h"

namespace tarn::iceberg {
namespace {

constexpr std::array kReservedProperties = {
    "format-version",           "uuid",
    "snapshot-count",           "current-snapshot-id",
    "current-snapshot-summary", "current-snapshot-timestamp-ms",
    "current-schema",           "default-partition-spec",
    "default-sort-order"};
constexpr std::array kRetryProperties = {"commit.retry.num-retries", "commit.retry.min-wait-ms",
                                         "commit.retry.max-wait-ms",
                                         "commit.retry.total-timeout-ms"};
constexpr std::array kEncryptionProperties = {"encryption.key-id", "encryption.data-key-length"};
constexpr int kEncryptionSince = 3;
constexpr std::string_view kColumnMetricsPrefix = "write.metadata.metrics.column.";

// Like Java, we ask this of new tables only, so that no existing one stops taking commits.
Status CheckProperties(const Properties& properties, const SchemaIndex& schema,
                       int format_version) {
  for (const std::string_view key : kRetryProperties) {
    const int value = TARN_TRY(IntegerProperty(properties, key, 0));
    if (value < 0) return Invalid("Property {} must not be negative: {}", key, value);
  }
  for (const std::string_view key : kEncryptionProperties) {
    if (format_version < kEncryptionSince && properties.contains(key)) {
      return Invalid("Invalid property for v{}: {}", format_version, key);
    }
  }
  for (const std::string_view key : properties | std::views::keys) {
    if (key.starts_with(kColumnMetricsPrefix) &&
        !schema.FindId(key.substr(kColumnMetricsPrefix.size()))) {
      return Invalid("Invalid metrics config: {} names no column", key);
    }
  }
  return {};
}

Properties StoredProperties(Properties properties) {
  for (const char* key : kReservedProperties) properties.erase(key);
  properties.emplace("write.parquet.compression-codec", "zstd");
  return properties;
}

template <class Fields>
Status RenumberSources(Fields& fields, const std::map<FieldId, FieldId>& fresh_ids) {
  for (auto& field : fields) {
    const auto fresh = fresh_ids.find(field.source_id);
    if (fresh == fresh_ids.end()) {
      return Invalid("Cannot find source column {} for a partition or sort field", field.source_id);
    }
    field.source_id = fresh->second;
  }
  return {};
}

}  // namespace

Result<TableMetadata> NewTable(const TableDefinition& definition, std::string location,
                               std::string uuid, Timestamp now) {
  const int format_version =
      TARN_TRY(IntegerProperty(definition.properties, "format-version", kDefaultFormatVersion));
  const SchemaIndex index = TARN_TRY(SchemaIndex::Build(definition.schema));
  TARN_TRY(CheckProperties(definition.properties, index, format_version));

  auto [schema, spec, order, properties] = definition;
  const std::map<FieldId, FieldId> fresh_ids = AssignFreshIds(schema);
  TARN_TRY(RenumberSources(spec.fields, fresh_ids));
  TARN_TRY(RenumberSources(order.fields, fresh_ids));
  AssignFreshIds(spec);

  const TableCommit commit{
      .updates = {UpgradeFormatVersion{format_version}, AddSchema{std::move(schema)},
                  SetCurrentSchema{kLastAdded<SchemaId>}, AddSpec{std::move(spec)},
                  SetDefaultSpec{kLastAdded<SpecId>}, AddSortOrder{std::move(order)},
                  SetDefaultSortOrder{kLastAdded<SortOrderId>},
                  SetProperties{StoredProperties(std::move(properties))}}};
  return ApplyCreate(commit, std::move(location), std::move(uuid), now);
}

}  // namespace tarn::iceberg
