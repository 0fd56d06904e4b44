#include "snapshots/parquet_footer.h"

#include <algorithm>
#include <cstring>
#include <fstream>

#include "base/bytes.h"
#include "snapshots/thrift.h"

namespace tarn::snapshots {
namespace {

constexpr std::uint32_t kMaxFooterBytes = 256 * kMiB;
constexpr std::streamoff kTailBytes = kParquetTailBytes;

// The numbers below are the field ids of parquet.thrift.

void ReadStatistics(Thrift& in, ColumnChunk& chunk) {
  in.Struct([&](std::int64_t id) {
    if (id == 3) chunk.nulls = in.Integer();
    if (id == 5) chunk.highest = in.Binary();
    if (id == 6) chunk.lowest = in.Binary();
  });
}

ColumnChunk ReadColumnChunk(Thrift& in) {
  ColumnChunk chunk;
  std::int64_t dictionary_offset = 0;
  const auto read_metadata = [&](std::int64_t id) {
    if (id == 5) chunk.values = in.Integer();
    if (id == 7) chunk.bytes = in.Integer();
    if (id == 9) chunk.offset = in.Integer();
    if (id == 11) dictionary_offset = in.Integer();
    if (id == 12) ReadStatistics(in, chunk);
  };
  in.Struct([&](std::int64_t id) {
    if (id == 3) in.Struct(read_metadata);
  });
  if (dictionary_offset > 0) chunk.offset = std::min(chunk.offset, dictionary_offset);
  return chunk;
}

void ReadRowGroup(Thrift& in, std::vector<ColumnChunk>& chunks) {
  in.Struct([&](std::int64_t id) {
    if (id == 1) in.List([&](unsigned /*type*/) { chunks.push_back(ReadColumnChunk(in)); });
  });
}

void ReadTimeType(Thrift& in, ParquetFooter& footer) {
  const bool is_zoned = in.StartsWith(Thrift::kFirstIsTrue);
  const std::size_t place = in.left();
  in.Struct([&](std::int64_t id) {
    if (id != 2) return;
    in.Struct([&](std::int64_t unit) {
      if (unit == 3 && is_zoned) footer.zoned_nanos.push_back(place);
    });
  });
}

void ReadLogicalType(Thrift& in, ParquetFooter& footer) {
  in.Struct([&](std::int64_t id) {
    if (id == 7 || id == 8) ReadTimeType(in, footer);
  });
}

void ReadSchemaElement(Thrift& in, ParquetFooter& footer) {
  std::int64_t children = 0;
  std::optional<std::int32_t> field_id;
  in.Struct([&](std::int64_t id) {
    if (id == 5) children = in.Integer();
    if (id == 9) field_id = static_cast<std::int32_t>(in.Integer());
    if (id == 10) ReadLogicalType(in, footer);
  });
  if (children == 0) footer.field_ids.push_back(field_id);
}

}  // namespace

std::optional<std::uint32_t> ParquetFooterBytes(std::string_view end) {
  if (end.size() < kParquetTailBytes || !end.ends_with(kParquetMagic)) return std::nullopt;
  std::uint32_t size = 0;
  std::memcpy(&size, &end[end.size() - kParquetTailBytes], sizeof size);
  if (size > kMaxFooterBytes) return std::nullopt;
  return size;
}

Result<ParquetFooter> ParseParquetFooter(std::string_view bytes) {
  ParquetFooter footer;
  Thrift in(bytes);
  in.Struct([&](std::int64_t id) {
    if (id == 2) in.List([&](unsigned /*type*/) { ReadSchemaElement(in, footer); });
    if (id == 3) footer.rows = in.Integer();
    if (id == 4) {
      in.List([&](unsigned /*type*/) { ReadRowGroup(in, footer.row_groups.emplace_back()); });
    }
  });
  const auto is_whole = [&](const auto& group) { return group.size() == footer.field_ids.size(); };
  if (!in.ok() || footer.rows < 0 || footer.field_ids.empty() ||
      !std::ranges::all_of(footer.row_groups, is_whole)) {
    return Invalid("A Parquet file's footer is damaged");
  }
  return footer;
}

Result<ParquetFooter> ReadParquetFooter(const std::filesystem::path& file) {
  std::ifstream in(file, std::ios::binary);
  std::string tail(kTailBytes, '\0');
  in.seekg(-kTailBytes, std::ios::end).read(tail.data(), kTailBytes);
  const std::streamoff file_bytes = in.tellg();
  const std::optional<std::uint32_t> size = ParquetFooterBytes(tail);
  if (!in || !size) return Invalid("The file is not Parquet, or has been cut short");
  std::string bytes(*size, '\0');
  if (!in.seekg(-kTailBytes - *size, std::ios::end).read(bytes.data(), *size)) {
    return Invalid("A Parquet file is shorter than its footer");
  }
  ParquetFooter footer = TARN_TRY(ParseParquetFooter(bytes));
  footer.file_bytes = file_bytes;
  return footer;
}

Status CopyWithoutZones(const std::filesystem::path& file, const ParquetFooter& footer,
                        const std::filesystem::path& copy) {
  std::ofstream out(copy, std::ios::binary);
  out << std::ifstream(file, std::ios::binary).rdbuf();
  const bool is_whole = out.tellp() == footer.file_bytes;
  for (const std::size_t place : footer.zoned_nanos) {
    out.seekp(footer.file_bytes - kTailBytes - static_cast<std::streamoff>(place));
    out.put(Thrift::kFirstIsFalse);
  }
  out.close();
  if (!out || !is_whole) return Fail(ErrorCode::kIo, "Cannot write {}", copy.string());
  return {};
}

}  // namespace tarn::snapshots
