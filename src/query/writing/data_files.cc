#include "query/writing/data_files.h"

#include <algorithm>
#include <ranges>

#include <fmt/ranges.h>

#include "base/on_exit.h"
#include "base/text.h"
#include "base/uuid.h"
#include "query/writing/stored_rows.h"
#include "query/writing/transform_sql.h"
#include "scan/partition_value.h"
#include "snapshots/manifest_writer.h"
#include "snapshots/metrics.h"

namespace tarn::query {
namespace {

using Tuple = iceberg::ByFieldId<iceberg::PartitionValue>;

std::string CopyOptions(const iceberg::TableMetadata& table, const iceberg::Schema& schema) {
  std::string codec = LowerCaseAscii(
      FindProperty(table.properties, "write.parquet.compression-codec").value_or(""));
  // Iceberg's Java reader needs further libraries for the others.
  if (codec != "snappy" && codec != "gzip" && codec != "uncompressed") codec = "zstd";
  return fmt::format("FORMAT parquet, COMPRESSION {}, {}", SqlString(codec), FieldIdsSql(schema));
}

Result<std::string> KeyOf(const iceberg::TableMetadata& table, iceberg::FieldId source,
                          const iceberg::Transform& transform) {
  const std::string value = StoredFieldSql(CurrentSchema(table), source);
  const iceberg::PrimitiveType* type = scan::FindColumnType(table, source);
  // Only a void field has no source.
  if (value.empty() || type == nullptr) return "NULL::BIGINT";
  return PartitionKeySql(transform, *type, value);
}

// For as many leading fields of the sort order as DuckDB can sort by.
std::vector<std::string> SortKeys(const iceberg::TableMetadata& table) {
  std::vector<std::string> keys;
  for (const iceberg::SortField& field : DefaultSortOrder(table).fields) {
    const Result<std::string> key = field.transform.kind == iceberg::Transform::Kind::kIdentity
                                        ? StoredFieldSql(CurrentSchema(table), field.source_id)
                                        : KeyOf(table, field.source_id, field.transform);
    if (!key || key->empty()) break;
    keys.push_back(
        fmt::format("{} {} NULLS {}", *key,
                    field.direction == iceberg::SortDirection::kAscending ? "ASC" : "DESC",
                    field.null_order == iceberg::NullOrder::kNullsFirst ? "FIRST" : "LAST"));
  }
  return keys;
}

class DataFileWriter {
 public:
  DataFileWriter(Workspace& workspace, Worker& worker, const iceberg::Schema& schema,
                 const iceberg::TableMetadata& table, snapshots::NewFiles& files)
      : workspace_(workspace), worker_(worker), schema_(schema), table_(table), files_(files) {}

  // `from` calls the rows `r`. The files claim no sort order, since DuckDB may write row groups out
  // of turn when it goes on to a new file by size.
  Status Write(std::string_view from, const Tuple& partition) {
    const std::filesystem::path folder = workspace_.NewScratchFile();
    std::error_code error;
    const OnExit tidy([&] { std::filesystem::remove_all(folder, error); });
    TARN_TRY(Copy(from, folder, fmt::format("FILE_SIZE_BYTES {}", TargetFileBytes(table_))));
    std::filesystem::directory_iterator each(folder, error);
    for (; !error && each != std::default_sentinel; each.increment(error)) {
      TARN_TRY(Store(each->path(), partition));
    }
    if (error) return Fail(ErrorCode::kIo, "Cannot list new data files: {}", error.message());
    return {};
  }

  Status WriteOne(std::string_view from, const Tuple& partition) {
    const std::filesystem::path file = workspace_.NewScratchFile();
    std::error_code ignored;
    const OnExit tidy([&] { std::filesystem::remove(file, ignored); });
    TARN_TRY(Copy(from, file, fmt::format("PRESERVE_ORDER {}", !sort_keys_.empty())));
    TARN_TRY(Store(file, partition));
    const iceberg::SortOrder& order = DefaultSortOrder(table_);
    if (!written_.empty() && sort_keys_.size() == order.fields.size()) {
      written_.back().sort_order_id = std::to_underlying(order.id);
    }
    return {};
  }

  Status WritePartitioned(std::string_view rows) {
    const iceberg::PartitionSpec& spec = DefaultSpec(table_);
    const auto types = TARN_TRY(snapshots::PartitionTypes(table_, spec));
    const Cells partitions = TARN_TRY(Stage(rows));
    for (const auto& [index, keys] : std::views::enumerate(partitions)) {
      Tuple tuple;
      for (const auto& [field, type, key] : std::views::zip(spec.fields, types, keys)) {
        const iceberg::Value value = TARN_TRY(ReadPartitionKey(type, key));
        tuple.emplace_back(std::to_underlying(field.id), scan::ToPartitionValue(type, value));
      }
      TARN_TRY(Write(fmt::format("staged r WHERE r.part = {}", index + 1), tuple));
    }
    return {};
  }

  std::vector<iceberg::DataFile> Finish() && { return std::move(written_); }

 private:
  Result<Cells> Copy(std::string_view from, const std::filesystem::path& to,
                     std::string_view option) {
    return worker_.Run(fmt::format("COPY (SELECT {} FROM {}{}{}) TO {} ({}, {})", columns_, from,
                                   sort_keys_.empty() ? "" : " ORDER BY ",
                                   fmt::join(sort_keys_, ", "), SqlString(to.native()), options_,
                                   option));
  }

  // Numbers the partitions from 1, and gives their keys. The table `staged` is sorted by that
  // number, so that each COPY reads little more than its own rows.
  Result<Cells> Stage(std::string_view rows) {
    std::vector<std::string> keys;
    std::vector<std::string> names;
    for (const iceberg::PartitionField& field : DefaultSpec(table_).fields) {
      const std::string key = TARN_TRY(KeyOf(table_, field.source_id, field.transform));
      names.push_back(fmt::format("k{}", names.size()));
      keys.push_back(fmt::format("{} AS {}", key, names.back()));
    }
    TARN_TRY(worker_.Run(
        fmt::format("CREATE TEMP TABLE staged AS SELECT *, dense_rank() OVER (ORDER BY {}) AS part "
                    "FROM (SELECT r.*, {} FROM ({}) r) ORDER BY part",
                    fmt::join(names, ", "), fmt::join(keys, ", "), rows)));
    Cells partitions = TARN_TRY(worker_.Run(
        fmt::format("SELECT first({})::VARCHAR FROM staged GROUP BY part ORDER BY part LIMIT {}",
                    fmt::join(names, ")::VARCHAR, first("), kMaxPartitionsPerWrite + 1)));
    if (partitions.size() > kMaxPartitionsPerWrite) {
      return Fail(ErrorCode::kTooLarge, "One statement or load can write at most {} partitions",
                  kMaxPartitionsPerWrite);
    }
    return partitions;
  }

  Status Store(const std::filesystem::path& local, const Tuple& partition) {
    if (workspace_.lease().stop.stop_requested()) return Invalid("The job was stopped");
    const snapshots::ParquetFooter footer = TARN_TRY(snapshots::ReadParquetFooter(local));
    if (footer.rows == 0) return {};
    iceberg::DataFile file = TARN_TRY(snapshots::Measure(footer, table_));
    file.path = fmt::format("{}-{:05}.parquet", prefix_, written_.size());
    file.partition = partition;
    TARN_TRY(files_.Import(file.path, local));
    written_.push_back(std::move(file));
    return {};
  }

  Workspace& workspace_;
  Worker& worker_;
  const iceberg::Schema& schema_;
  const iceberg::TableMetadata& table_;
  snapshots::NewFiles& files_;
  const std::string columns_ = NamedColumnsSql(schema_);
  const std::vector<std::string> sort_keys_ = SortKeys(table_);
  const std::string options_ = CopyOptions(table_, schema_);
  const std::string prefix_ = snapshots::DataFolder(table_) + "/" + NewUuid();
  std::vector<iceberg::DataFile> written_;
};

}  // namespace

std::int64_t TargetFileBytes(const iceberg::TableMetadata& table) {
  const std::uint64_t target = FindProperty(table.properties, "write.target-file-size-bytes")
                                   .and_then(ParseInteger<std::uint64_t>)
                                   .value_or(512 * kMiB);
  return static_cast<std::int64_t>(std::clamp<std::uint64_t>(target, 1, 4096 * kMiB));
}

Result<std::vector<iceberg::DataFile>> WriteDataFiles(Workspace& workspace, Worker& worker,
                                                      std::string_view rows,
                                                      const iceberg::Schema& schema,
                                                      const iceberg::TableMetadata& table,
                                                      snapshots::NewFiles& files) {
  DataFileWriter writer(workspace, worker, schema, table, files);
  TARN_TRY(DefaultSpec(table).fields.empty() ? writer.Write(fmt::format("({}) r", rows), {})
                                             : writer.WritePartitioned(rows));
  return std::move(writer).Finish();
}

Result<std::optional<iceberg::DataFile>> WriteOneDataFile(
    Workspace& workspace, Worker& worker, std::string_view rows, const iceberg::Schema& schema,
    const iceberg::TableMetadata& table, const Tuple& partition, snapshots::NewFiles& files) {
  DataFileWriter writer(workspace, worker, schema, table, files);
  TARN_TRY(writer.WriteOne(fmt::format("({}) r", rows), partition));
  std::vector<iceberg::DataFile> written = std::move(writer).Finish();
  if (written.empty()) return std::nullopt;
  return std::move(written.front());
}

}  // namespace tarn::query
