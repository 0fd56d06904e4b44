#include "snapshots/parquet_join.h"

#include <array>
#include <bit>
#include <optional>
#include <utility>

#include "snapshots/parquet_footer.h"
#include "snapshots/thrift_writer.h"

namespace tarn::snapshots {
namespace {

std::optional<std::string_view> FooterOf(std::string_view file) {
  if (!file.starts_with(kParquetMagic)) return std::nullopt;
  file.remove_prefix(kParquetMagic.size());
  const std::optional<std::uint32_t> size = ParquetFooterBytes(file);
  if (!size || *size > file.size() - kParquetTailBytes) return std::nullopt;
  return file.substr(file.size() - kParquetTailBytes - *size, *size);
}

// Reads a footer, and writes its row groups as they are once the file lies at `place` in another.
// The numbers below are the field ids of parquet.thrift.
class MovedFooter {
 public:
  MovedFooter(std::string_view footer, std::int64_t data_bytes, std::int64_t place)
      : in_(footer), data_bytes_(data_bytes), place_(place) {
    ThriftWriter shared(shared_fields);
    in_.Struct([&](std::int64_t id) {
      if (id == 2 || id == 5) shared.Field(id, Thrift::kList, in_.Encoded(Thrift::kList));
      if (id == 6) shared.Field(id, Thrift::kBinary, in_.Encoded(Thrift::kBinary));
      if (id == 4) in_.List([&](unsigned /*type*/) { MoveRowGroup(); });
      if (id == 8) fit_ = false;  // Encryption.
    });
  }

  bool fit() const { return fit_ && in_.ok(); }

  std::string shared_fields;
  std::string row_groups;
  std::uint64_t row_group_count = 0;
  std::int64_t rows = 0;

 private:
  void MoveRowGroup() {
    std::string chunks;
    std::uint64_t count = 0;
    std::int64_t bytes = 0;
    std::int64_t own_rows = -1;
    in_.Struct([&](std::int64_t id) {
      if (id == 1) {
        in_.List([&](unsigned /*type*/) {
          MoveChunk(ThriftWriter(chunks));
          ++count;
        });
      }
      if (id == 2) bytes = in_.Integer();
      if (id == 3) own_rows = in_.Integer();
    });
    if (own_rows < 0 || __builtin_add_overflow(rows, own_rows, &rows)) fit_ = false;
    ThriftWriter out(row_groups);
    out.Structs(1, count, chunks);
    out.Integer(2, Thrift::kI64, bytes);
    out.Integer(3, Thrift::kI64, own_rows);
    out.EndStruct();
    ++row_group_count;
  }

  void MoveChunk(ThriftWriter out) {
    int metadata = 0;
    out.Integer(2, Thrift::kI64, 0);  // Required, and no longer used.
    in_.Struct([&](std::int64_t id) {
      if (id == 1 || id == 8 || id == 9) fit_ = false;  // Another file, or encryption.
      if (id != 3) return;
      ++metadata;
      out.Field(id, Thrift::kStruct);
      MoveChunkMetadata(out);
    });
    if (metadata != 1) fit_ = false;
    out.EndStruct();
  }

  void MoveChunkMetadata(ThriftWriter& out) {
    std::int64_t bytes = -1;
    std::int64_t data = 0;
    std::int64_t dictionary = 0;
    in_.Struct([&](std::int64_t id) {
      if (id == 1 || id == 4) out.Field(id, Thrift::kI32, in_.Encoded(Thrift::kI32));
      if (id == 2 || id == 3) out.Field(id, Thrift::kList, in_.Encoded(Thrift::kList));
      if (id == 5 || id == 6) out.Field(id, Thrift::kI64, in_.Encoded(Thrift::kI64));
      if (id == 7) bytes = in_.Integer();
      if (id == 9) data = in_.Integer();
      if (id == 11) dictionary = in_.Integer();
    });
    // Some writers give a dictionary's offset as 0 where there is none.
    const std::int64_t start = dictionary != 0 ? dictionary : data;
    if (start < std::ssize(kParquetMagic) || start > data || data > data_bytes_ || bytes < 0 ||
        bytes > data_bytes_ - start) {
      fit_ = false;
      return;
    }
    out.Integer(7, Thrift::kI64, bytes);
    out.Integer(9, Thrift::kI64, place_ + data);
    if (dictionary != 0) out.Integer(11, Thrift::kI64, place_ + dictionary);
    out.EndStruct();
  }

  Thrift in_;
  const std::int64_t data_bytes_;  // All that lies before the footer.
  const std::int64_t place_;
  bool fit_ = true;
};

}  // namespace

bool ParquetJoin::Add(std::string_view file) {
  const std::optional<std::string_view> footer = FooterOf(file);
  if (!footer) return false;
  MovedFooter moved(*footer, footer->data() - file.data(), std::ssize(bytes_));
  if (!moved.fit() || moved.rows > INT64_MAX - rows_) return false;
  if (!bytes_.empty() && moved.shared_fields != shared_fields_) return false;
  shared_fields_ = std::move(moved.shared_fields);
  bytes_ += file;
  row_groups_ += moved.row_groups;
  row_group_count_ += moved.row_group_count;
  rows_ += moved.rows;
  return true;
}

std::string ParquetJoin::Finish() && {
  const std::size_t start = bytes_.size();
  bytes_ += shared_fields_;
  ThriftWriter out(bytes_);
  out.Integer(1, Thrift::kI32, 1);
  out.Integer(3, Thrift::kI64, rows_);
  out.Structs(4, row_group_count_, row_groups_);
  out.EndStruct();
  const auto size = static_cast<std::uint32_t>(bytes_.size() - start);
  bytes_.append_range(std::bit_cast<std::array<char, sizeof size>>(size));
  bytes_ += kParquetMagic;
  return std::move(bytes_);
}

}  // namespace tarn::snapshots
