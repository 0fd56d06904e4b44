#include "iceberg/avro/container.h"

#include <limits>
#include <random>

#include "iceberg/avro/values.h"
#include "samples.h"
#include "support/matchers.h"

namespace tarn::iceberg::avro {
namespace {

constexpr std::int64_t kHuge = std::numeric_limits<std::int64_t>::max();
constexpr std::size_t kMarkerBytes = 16;

Result<Properties> SkipAll(std::string_view file) { return ReadContainer(file, Skip); }

// A container with one block, written as given.
std::string FileWithBlock(Codec codec, std::int64_t count, const std::string& packed) {
  const std::string header = ContainerWriter(R"("long")", codec, {}).Finish();
  return header + Longs({count, std::ssize(packed)}) + packed +
         header.substr(header.size() - kMarkerBytes);
}

// A record in which each of `levels` types holds the one before it twice, the first being empty.
std::string DoublingSchema(int levels) {
  std::string fields = R"({"type": "long"}, {"type": {"type": "fixed", "name": "t0", "size": 0}})";
  for (int i = 0; i < levels; ++i) {
    fields += fmt::format(R"(, {{"type": {{"type": "record", "name": "t{0}",
                                "fields": [{{"type": "t{1}"}}, {{"type": "t{1}"}}]}}}})",
                          i + 1, i);
  }
  return fmt::format(R"({{"type": "record", "name": "r", "fields": [{}]}})", fields);
}

TEST(Container, EncodesLongsAsTheSpecificationDoes) {
  EXPECT_EQ(Longs({-1, 1, -64, 64}), "\x01\x02\x7f\x80\x01");
}

TEST(Container, RefusesDamagedValues) {
  const std::vector<std::array<std::string, 3>> cases = {
      {R"("long")", std::string(11, '\xff'), "more than 64 bits"},
      {R"("long")", "\x80", "ends too soon"},
      {R"("long")", Longs({1, 2}), "after its last record"},
      {R"("boolean")", "\x02", "boolean"},
      {R"("bytes")", Longs({-1}), "negative"},
      {R"("bytes")", Longs({kHuge}), "ends too soon"},
      {R"(["null", "int"])", Longs({2}), "no branch 2"},
      {R"({"type": "array", "items": "null"})", Longs({kHuge, 0}), "cannot fit"},
      {R"({"type": "array", "items": "null"})", Longs({-kHuge - 1, 0, 0}), "cannot fit"},
  };
  for (const auto& [schema, record, cause] : cases) {
    EXPECT_THAT(SkipAll(FileOf(schema, record)), FailsWith(ErrorCode::kInvalidArgument, cause))
        << schema;
  }
}

TEST(Container, RefusesBadSchemas) {
  const std::vector<std::array<std::string, 2>> cases = {
      {"{", "Avro schema"},
      {R"({"type": "record", "name": "r", "fields": [{"type": ["null", "r"]}]})", "recursive"},
      {R"({"type": "record", "name": "r", "fields": [{"field-id": 1, "type": "int"},
                                                     {"field-id": 1, "type": "int"}]})",
       "id 1"},
      {R"({"type": "fixed", "name": "f", "size": -1})", "negative size"},
      {R"({"type": "array"})", "items"},
      {R"([["int"]])", "another union"},
      {fmt::format(R"({{"type": "enum", "name": "{:n<2000}"}})", ""), "name is longer"},
      {DoublingSchema(kMaxSchemaDepth), "nest more than"},
      {std::string(kMaxSchemaBytes + 1, ' '), "longer than"},
  };
  for (const auto& [schema, cause] : cases) {
    EXPECT_THAT(SkipAll(FileOf(schema, "x")), FailsWith(ErrorCode::kInvalidArgument, cause));
  }
}

TEST(Container, RefusesDamagedFrames) {
  EXPECT_THAT(SkipAll("PAR1"), FailsWith(ErrorCode::kInvalidArgument, "Not an Avro"));
  EXPECT_THAT(SkipAll(FileWithBlock(Codec::kNull, kHuge, "x")),
              FailsWith(ErrorCode::kInvalidArgument, "cannot fit"));
  std::string file = FileOf(R"("long")", "x");
  file.back() ^= 1;
  EXPECT_THAT(SkipAll(file), FailsWith(ErrorCode::kInvalidArgument, "sync marker"));
  file.replace(file.find("null"), 4, "lzma");
  EXPECT_THAT(SkipAll(file), FailsWith(ErrorCode::kUnsupported, "lzma"));
}

TEST(Container, RefusesDamagedBlocks) {
  for (const Codec codec : {Codec::kDeflate, Codec::kSnappy, Codec::kZstandard}) {
    const std::string packed = Compress(codec, "abc");
    EXPECT_THAT(SkipAll(FileWithBlock(codec, 3, packed)), IsOk());
    for (std::size_t size = 0; size < packed.size(); ++size) {
      EXPECT_THAT(SkipAll(FileWithBlock(codec, 3, packed.substr(0, size))),
                  FailsWith(ErrorCode::kInvalidArgument));
    }
  }
  std::string packed = Compress(Codec::kSnappy, "abc");
  packed.back() ^= 1;
  EXPECT_THAT(SkipAll(FileWithBlock(Codec::kSnappy, 3, packed)),
              FailsWith(ErrorCode::kInvalidArgument, "checksum"));
}

TEST(Container, EveryCodecStopsAtTheLimit) {
  const std::string block(100'000, 'x');
  for (const Codec codec : kCodecs) {
    const std::string packed = Compress(codec, block);
    EXPECT_EQ(Must(Decompress(codec, packed, block.size())), block);
    EXPECT_THAT(Decompress(codec, packed, block.size() - 1), FailsWith(ErrorCode::kTooLarge));
  }
}

TEST(Container, RefusesACompressionBomb) {
  const std::string frame = Compress(Codec::kZstandard, std::string(8 * kMiB, '\0'));
  std::string frames;
  for (int i = 0; i < 16; ++i) frames += frame;
  EXPECT_THAT(SkipAll(FileWithBlock(Codec::kZstandard, 1, frames)),
              FailsWith(ErrorCode::kTooLarge));
}

TEST(Container, RefusesEndlessValuesThatTakeNoInput) {
  EXPECT_THAT(SkipAll(FileOf(DoublingSchema(30), "x")), FailsWith(ErrorCode::kTooLarge));
}

TEST(Container, RefusesSmallItemsThatTakeMuchMemory) {
  constexpr std::int64_t kCount = 2'000'000;
  const std::string file = FileOf(
      R"({"type": "record", "name": "r", "fields": [{"field-id": 507, "type": {"type": "array",
          "items": {"type": "record", "name": "s", "fields": [{"field-id": 509, "type": "boolean"}]}
      }}]})",
      Longs({kCount}) + std::string(kCount + 1, '\0'), Codec::kZstandard);
  EXPECT_THAT(ReadManifestList(file), FailsWith(ErrorCode::kTooLarge, "partitions"));
}

TEST(Container, MutatedFilesAreReadOrRefused) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must replay.
  int read = 0;
  for (const Codec codec : kCodecs) {
    const std::string whole =
        Must(WriteManifest({FullEntry(3), FullEntry(3)}, OptionsForFullEntry(3, codec)));
    for (int round = 0; round < 250; ++round) {
      std::string file = whole;
      // The schema is most of the file, so half the rounds aim at the data behind it.
      const std::size_t reach = round % 2 == 0 ? file.size() : 200;
      file[file.size() - 1 - (random() % reach)] = static_cast<char>(random());
      const auto manifest = ReadManifest(file, {});
      EXPECT_TRUE(manifest ? manifest->entries.size() == 2 : IsRefusal(manifest.error().code));
      read += manifest ? 1 : 0;
    }
  }
  EXPECT_THAT(read, testing::AllOf(testing::Gt(50), testing::Lt(500)));
}

}  // namespace
}  // namespace tarn::iceberg::avro
