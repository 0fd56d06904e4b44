#include "base/json/object.h"
#include "base/json/parse.h"
#include "support/matchers.h"

namespace tarn {
namespace {

TEST(Json, ErrorsNameTheField) {
  const auto value = Must(ParseJson(R"({"id": 9007199254740993, "p": {"a": 1}, "n": null})"));
  const JsonObject object(value.as_object());
  EXPECT_EQ(Must(object.Required<std::int64_t>("id")), 9007199254740993);
  EXPECT_EQ(Must(object.Optional<std::string>("n")), std::nullopt);
  EXPECT_THAT(object.Required<std::int32_t>("id"),
              FailsWith(ErrorCode::kInvalidArgument, "id must be a 32-bit integer"));
  EXPECT_THAT(object.Required<Properties>("p"),
              FailsWith(ErrorCode::kInvalidArgument, "p.a must be a string"));
  EXPECT_THAT(object.Required<bool>("n"),
              FailsWith(ErrorCode::kInvalidArgument, "Missing required field: n"));
}

TEST(Json, BoundsNesting) {
  const auto nested = [](std::size_t n) { return std::string(n, '[') + std::string(n, ']'); };
  EXPECT_THAT(ParseJson(nested(kMaxJsonDepth)), IsOk());
  EXPECT_THAT(ParseJson(nested(kMaxJsonDepth + 1)), FailsWith(ErrorCode::kInvalidArgument, "deep"));
}

TEST(Json, BoundsTheTree) {
  std::string text = "[";
  while (text.size() < 24 * kMiB) text += "0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,";
  EXPECT_THAT(ParseJson(text + "0]"), FailsWith(ErrorCode::kTooLarge));
}

}  // namespace
}  // namespace tarn
