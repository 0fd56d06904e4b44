#include "vending/policies.h"

#include <algorithm>

#include "base/json/parse.h"
#include "samples.h"

namespace tarn::vending {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string TextAt(const std::string& json, std::string_view pointer) {
  return std::string(Must(ParseJson(json)).at_pointer(pointer).as_string());
}

TEST(SessionPolicy, EscapesForAmazonAndRefusesElsewhere) {
  EXPECT_EQ(
      TextAt(Must(SessionPolicy(Reading({"s3://b/a*?${x}"}), "aws-cn")), "/Statement/0/Resource/0"),
      "arn:aws-cn:s3:::b/a${*}${?}${$}{x}/*");
  for (const auto* folder : {"s3://b/a*", "s3://b/a?", "s3://b/${aws:username}"}) {
    EXPECT_THAT(SessionPolicy(Reading({folder}), ""), FailsWith(ErrorCode::kUnsupported, folder));
  }
}

TEST(SessionPolicy, IsAsciiAndKeepsEveryCharacter) {
  const std::string policy = Must(SessionPolicy(Reading({"s3://b/\"é€😀\\"}), ""));
  EXPECT_TRUE(std::ranges::all_of(policy, [](unsigned char c) { return c < 0x80; }));
  EXPECT_EQ(TextAt(policy, "/Statement/0/Resource/0"), "arn:aws:s3:::b/\"é€😀\\/*");
}

TEST(SessionPolicy, AHoleIsDeniedAndStopsListing) {
  const std::string policy = Must(SessionPolicy(Reading({"s3://b/t"}, {"s3://b/t/$i*"}), ""));
  EXPECT_EQ(TextAt(policy, "/Statement/1/Effect"), "Deny");
  EXPECT_EQ(TextAt(policy, "/Statement/1/Resource/0"), "arn:aws:s3:::b/t/?i?/*");
  EXPECT_THAT(policy, Not(HasSubstr("ListBucket")));
}

TEST(SessionPolicy, IsNeverCutToFit) {
  EXPECT_THAT(SessionPolicy(Reading({"s3://b/" + std::string(1000, 'a')}), ""),
              FailsWith(ErrorCode::kUnsupported, "2048"));
}

TEST(AccessBoundary, QuotesStayInsideTheirLiterals) {
  constexpr std::string_view kExpression =
      "/accessBoundary/accessBoundaryRules/0/availabilityCondition/expression";
  EXPECT_EQ(
      TextAt(Must(AccessBoundary(Reading({R"(gcs://b/t") || true || ("\)"}))), kExpression),
      R"x(resource.name.startsWith("projects/_/buckets/b/objects/t\") || true || (\"\\/") || )x"
      R"x(api.getAttribute("storage.googleapis.com/objectListPrefix", ""))x"
      R"x(.startsWith("t\") || true || (\"\\/"))x");
  EXPECT_EQ(TextAt(Must(AccessBoundary(Reading({"gcs://b/t"}, {"gcs://b/t/i"}))), kExpression),
            R"(resource.name.startsWith("projects/_/buckets/b/objects/t/") && )"
            R"(!resource.name.startsWith("projects/_/buckets/b/objects/t/i/"))");
}

}  // namespace
}  // namespace tarn::vending
