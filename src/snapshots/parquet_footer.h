#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace tarn::snapshots {

// One column in one row group. Its bounds are in Parquet's plain encoding.
struct ColumnChunk {
  std::int64_t values = 0;  // With nulls.
  std::int64_t bytes = 0;
  std::int64_t offset = 0;
  std::optional<std::int64_t> nulls;
  std::optional<std::string> lowest;
  std::optional<std::string> highest;
};

// What a manifest needs of a Parquet file's footer.
struct ParquetFooter {
  std::int64_t file_bytes = 0;
  std::int64_t rows = 0;
  std::vector<std::optional<std::int32_t>> field_ids;  // Of the leaf columns, in order.
  std::vector<std::vector<ColumnChunk>> row_groups;    // Each has a chunk for each leaf.

  // For each column of times or timestamps in nanoseconds of UTC, how far before the end of the
  // metadata the byte lies that says so.
  std::vector<std::size_t> zoned_nanos;
};

constexpr std::string_view kParquetMagic = "PAR1";
constexpr std::size_t kParquetTailBytes = 8;  // The footer's length, and the magic.

// The length of the footer, by a file's last bytes. None if they are not Parquet's.
std::optional<std::uint32_t> ParquetFooterBytes(std::string_view end);

// Both fail with kInvalidArgument on damage. The first takes Thrift's FileMetaData alone.
Result<ParquetFooter> ParseParquetFooter(std::string_view bytes);
Result<ParquetFooter> ReadParquetFooter(const std::filesystem::path& file);

// Copies a file that has `footer`. The copy's nanoseconds are the same numbers, but have no zone.
Status CopyWithoutZones(const std::filesystem::path& file, const ParquetFooter& footer,
                        const std::filesystem::path& copy);

}  // namespace tarn::snapshots
