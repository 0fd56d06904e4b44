#include "base/text.h"

#include "support/matchers.h"

namespace tarn {
namespace {

TEST(Text, PrintableEscapesControlsAndStrayBytesOnly) {
  EXPECT_EQ(Printable("naïve\n\xff"), "naïve\\x0a\\xff");
  EXPECT_TRUE(IsPrintable("売上 a+b"));
  EXPECT_FALSE(IsPrintable(std::string("a\0b", 3)));
  EXPECT_FALSE(IsPrintable("\xc3"));
}

TEST(Text, FoldsBeyondAscii) {
  EXPECT_EQ(FoldCase("ÄPFEL"), "äpfel");
  EXPECT_EQ(FoldCase(""), "");
  EXPECT_EQ(FoldCase("A\xff"), "A\xff");
}

TEST(Text, SplitKeepsEmptyParts) {
  EXPECT_THAT(Split("a..b.", '.'), testing::ElementsAre("a", "", "b", ""));
}

TEST(Text, ParseIntegerTakesAllOrNothing) {
  EXPECT_EQ(ParseInteger<int>("-12"), -12);
  for (const char* bad : {"", "1x", " 1", "99999999999"}) EXPECT_FALSE(ParseInteger<int>(bad));
}

}  // namespace
}  // namespace tarn
