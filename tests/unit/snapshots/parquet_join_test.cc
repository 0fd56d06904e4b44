#include "snapshots/parquet_join.h"

#include <array>
#include <bit>
#include <cstring>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "snapshots/parquet_footer.h"
#include "snapshots/thrift_writer.h"
#include "support/matchers.h"

namespace tarn::snapshots {
namespace {

// A file of one column and one row group, whose pages are any text.
struct TinyFile {
  std::string pages = "pages";
  std::int64_t rows = 1;
  std::int32_t field_id = 7;
  std::int64_t data_offset = 4;
  std::int64_t dictionary_offset = 0;
  std::int64_t extra_bytes = 0;  // That the chunk claims beyond its pages.
  bool in_another_file = false;
  bool encrypted = false;

  std::string Chunk() const {
    std::string chunk;
    ThriftWriter out(chunk);
    if (in_another_file) out.Field(1, Thrift::kBinary, "\x01x");
    out.Field(3, Thrift::kStruct);
    out.Integer(5, Thrift::kI64, rows);
    out.Integer(7, Thrift::kI64, std::ssize(pages) + extra_bytes);
    out.Integer(9, Thrift::kI64, data_offset);
    out.Integer(11, Thrift::kI64, dictionary_offset);
    out.EndStruct();
    out.EndStruct();
    return chunk;
  }

  std::string Bytes() const {
    std::string leaf;
    ThriftWriter(leaf).Integer(9, Thrift::kI32, field_id);
    std::string group;
    ThriftWriter(group).Structs(1, 1, Chunk());
    ThriftWriter(group).Integer(3, Thrift::kI64, rows);
    std::string footer;
    ThriftWriter out(footer);
    out.Structs(2, 1, leaf + '\0');
    out.Structs(4, 1, group + '\0');
    if (encrypted) out.Field(8, Thrift::kStruct, std::string(1, '\0'));
    out.EndStruct();
    const auto size = std::bit_cast<std::array<char, 4>>(static_cast<std::uint32_t>(footer.size()));
    return "PAR1" + pages + footer + std::string(size.begin(), size.end()) + "PAR1";
  }
};

ParquetFooter FooterOfJoined(std::string_view file) {
  std::uint32_t size = 0;
  std::memcpy(&size, file.substr(file.size() - 8).data(), sizeof size);
  return Must(ParseParquetFooter(file.substr(file.size() - 8 - size, size)));
}

TEST(ParquetJoins, EachRowGroupLeadsToItsOwnPages) {
  std::vector<TinyFile> files;
  ParquetJoin join;
  for (int i = 0; i < 200; ++i) {
    TinyFile& file = files.emplace_back(fmt::format("the pages of file {}", i), i);
    if (i % 2 == 1) file.dictionary_offset = std::exchange(file.data_offset, 9);
    ASSERT_TRUE(join.Add(file.Bytes()));
  }
  const std::string joined = std::move(join).Finish();
  const ParquetFooter footer = FooterOfJoined(joined);
  EXPECT_EQ(footer.rows, 199 * 200 / 2);
  EXPECT_THAT(footer.field_ids, testing::ElementsAre(7));
  ASSERT_EQ(footer.row_groups.size(), files.size());
  for (std::size_t i = 0; i < files.size(); ++i) {
    const ColumnChunk& chunk = footer.row_groups[i].front();
    EXPECT_EQ(joined.substr(chunk.offset, chunk.bytes), files[i].pages);
    EXPECT_EQ(chunk.values, files[i].rows);
  }
}

TEST(ParquetJoins, AFileThatDoesNotFitChangesNothing) {
  const std::string sound = TinyFile().Bytes();
  ParquetJoin join;
  ASSERT_TRUE(join.Add(sound));
  const std::string alone = ParquetJoin(join).Finish();
  for (const TinyFile& unfit : std::vector<TinyFile>{{.field_id = 8},
                                                     {.rows = -1},
                                                     {.rows = INT64_MAX},
                                                     {.data_offset = 0},
                                                     {.data_offset = 99, .dictionary_offset = 4},
                                                     {.dictionary_offset = -4},
                                                     {.extra_bytes = 1},
                                                     {.in_another_file = true},
                                                     {.encrypted = true}}) {
    EXPECT_FALSE(join.Add(unfit.Bytes()));
  }
  for (std::size_t size = 0; size < sound.size(); ++size) {
    EXPECT_FALSE(join.Add(sound.substr(0, size)));
  }
  EXPECT_EQ(std::move(join).Finish(), alone);
}

}  // namespace
}  // namespace tarn::snapshots
