#include "http/message.h"

#include <gmock/gmock.h>

#include "http/address.h"
#include "http/escape.h"
#include "http/wire.h"
#include "support/matchers.h"

namespace tarn::http {
namespace {

TEST(Request, QueryIsDecodedAndTellsEmptyFromAbsent) {
  const Request request{.query = "parent=a%1Fb&pageToken=&flag&a+b=c+d%2B%26=&parent=second"};
  EXPECT_EQ(request.Query("parent"), "a\037b");
  EXPECT_EQ(request.Query("pageToken"), "");
  EXPECT_EQ(request.Query("flag"), "");
  EXPECT_EQ(request.Query("a b"), "c d+&=");
  EXPECT_EQ(request.Query("page"), std::nullopt);
}

TEST(Request, AcceptsGzip) {
  const auto accepts = [](const char* value) {
    return Request{.headers = {{"accept-encoding", value}}}.AcceptsGzip();
  };
  for (const char* value : {"gzip", "deflate, GZIP", "br;q=1, gzip ; q=0.5", "*"}) {
    EXPECT_TRUE(accepts(value)) << value;
  }
  for (const char* value : {"", "identity", "gzip;q=0", "*, gzip; q=0.000", "gzipped"}) {
    EXPECT_FALSE(accepts(value)) << value;
  }
  EXPECT_FALSE(Request().AcceptsGzip());
}

TEST(Escape, RoundTripsEveryByte) {
  std::string bytes;
  for (int c = 0; c < 256; ++c) bytes += static_cast<char>(c);
  EXPECT_EQ(Escape(bytes).find_first_of("/?&=+ "), std::string::npos);
  EXPECT_EQ(Unescape(Escape(bytes)), bytes);
}

TEST(Address, RoundTrips) {
  for (const char* text : {"localhost:0", "127.0.0.1:65535", "[::1]:8181"}) {
    EXPECT_EQ(FormatAddress(Must(ParseAddress(text))), text);
  }
  for (const char* text : {"", "8181", ":8181", "host:", "host:65536", "::1:80", "http://a:1"}) {
    EXPECT_THAT(ParseAddress(text), FailsWith(ErrorCode::kInvalidArgument, "HOST:PORT")) << text;
  }
}

TEST(RequestParser, ReadsTheSameWhateverTheSizeOfThePieces) {
  const std::string bytes =
      "PUT /p?q HTTP/1.1\r\nTransfer-Encoding: Chunked\r\n\r\n"
      "3;name=value\r\nabc\r\n10\r\n0123456789abcdef\r\n0\r\nAuthorization: late\r\n\r\n";
  const Limits limits;
  Request request;
  RequestParser parser(request, limits);
  for (std::size_t piece = 1; piece <= bytes.size(); ++piece) {
    parser.Reset();
    std::string unread;
    for (std::size_t at = 0; at < bytes.size(); at += piece) {
      unread += bytes.substr(at, piece);
      if (!parser.has_head()) unread.erase(0, parser.Feed(unread).value());
      if (parser.has_head() && !unread.empty()) unread.erase(0, parser.Feed(unread).value());
    }
    ASSERT_TRUE(parser.has_body()) << piece;
    EXPECT_EQ(request.body, "abc0123456789abcdef");
    EXPECT_EQ(request.Header("Authorization"), std::nullopt);
  }
}

}  // namespace
}  // namespace tarn::http
