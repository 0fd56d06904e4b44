#include "base/location.h"

#include "support/matchers.h"

namespace tarn {
namespace {

Location At(std::string_view text) { return Must(Location::Parse(text)); }

TEST(Location, SpellingsOfALocalPathAreOneLocation) {
  for (const char* text :
       {"/a/b", "file:/a/b", "file:///a/b", "FILE://localhost/a/b", "//a//b/", "file:////a/b//"}) {
    EXPECT_EQ(At(text).uri(), "file:///a/b") << text;
  }
}

TEST(Location, HasParts) {
  const Location location = At("S3://Bucket//a/b.json/");
  EXPECT_EQ(location.uri(), "s3://Bucket/a/b.json");
  EXPECT_EQ(location.scheme(), "s3");
  EXPECT_EQ(location.path(), "/a/b.json");
  EXPECT_EQ(location.name(), "b.json");
  EXPECT_FALSE(location.is_local());
}

TEST(Location, TakesTextLiterally) {
  EXPECT_EQ(At("file:/a%2F%2e%2e/b c?d#é/...").path(), "/a%2F%2e%2e/b c?d#é/...");
}

TEST(Location, RefusalsNameTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "not an absolute"},
      {"a/b", "not an absolute"},
      {"file:a", "not an absolute"},
      {"a/b:/c", "not an absolute"},
      {"/a/../b", "'..' segment"},
      {"s3://b/.", "'.' segment"},
      {"s3:///a", "no bucket"},
      {"file://tmp/a", "host 'tmp'"},
      {std::string("/a\0b", 4), "control character"},
      {"/a\xff", "not UTF-8"},
      {"/" + std::string(kMaxLocationBytes, 'a'), "longer than"},
      {"/" + std::string(kMaxLocationBytes - 1, 'a'), "longer than"},
  };
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT(Location::Parse(text), FailsWith(ErrorCode::kInvalidArgument, cause)) << text;
  }
}

TEST(Location, ContainsGoesByWholeSegments) {
  EXPECT_TRUE(At("/a").Contains(At("/a")));
  EXPECT_TRUE(At("/a").Contains(At("/a/b/c")));
  EXPECT_TRUE(At("/").Contains(At("/a")));
  EXPECT_TRUE(At("s3://b").Contains(At("s3://b/a")));
  EXPECT_FALSE(At("/a").Contains(At("/ab")));
  EXPECT_FALSE(At("/a/b").Contains(At("/a")));
  EXPECT_FALSE(At("s3://b").Contains(At("s3://bb/a")));
  EXPECT_FALSE(At("/").Contains(At("s3://b/a")));
}

TEST(Location, ParentsEndAtTheRoot) {
  EXPECT_EQ(At("/a/b").Parent(), At("/a"));
  EXPECT_EQ(At("/a").Parent(), At("/"));
  EXPECT_EQ(At("s3://b/a").Parent(), At("s3://b"));
  EXPECT_EQ(At("/").Parent(), std::nullopt);
  EXPECT_EQ(At("s3://b").Parent(), std::nullopt);
}

TEST(Location, SortsByUri) { EXPECT_LT(At("file:/a"), At("/a/b")); }

}  // namespace
}  // namespace tarn
