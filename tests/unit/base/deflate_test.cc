#include "base/deflate.h"

#include "base/bytes.h"
#include "support/matchers.h"

namespace tarn {
namespace {

TEST(Gzip, RoundTripsUpToExactlyTheLimit) {
  const std::string text(kMiB, 'x');
  const std::string packed = Gzip(text);
  EXPECT_TRUE(IsGzip(packed));
  EXPECT_EQ(Must(Gunzip(packed, kMiB)), text);
  EXPECT_THAT(Gunzip(packed, kMiB - 1), FailsWith(ErrorCode::kTooLarge));
}

TEST(Gzip, ReadsEveryMember) {
  EXPECT_EQ(Must(Gunzip(Gzip("one ") + Gzip("two"), 100)), "one two");
}

TEST(Gzip, RefusesDamagedInput) {
  const std::string packed = Gzip("some text");
  for (const std::string& bad :
       {std::string(), packed.substr(0, packed.size() - 1), packed + "x"}) {
    EXPECT_THAT(Gunzip(bad, 100), FailsWith(ErrorCode::kInvalidArgument));
  }
}

}  // namespace
}  // namespace tarn
