#include <csignal>
#include <cstdlib>

#include "base/on_exit.h"
#include "http/authority.h"
#include "http/client.h"
#include "http/fetch.h"
#include "http/server_fixture.h"
#include "support/files.h"

namespace tarn::http {
namespace {

using namespace std::chrono_literals;

class Tls : public ServerFixture {
 protected:
  Tls() { std::signal(SIGPIPE, SIG_IGN); }

  PemPair Issue(const std::vector<std::string>& names = {"127.0.0.1"}) const {
    return Must(IssueCertificate(authority_, names, now_));
  }

  Certificate Load(const PemPair& pem) const { return Must(Certificate::Load(pem, now_)); }

  Endpoint StartUnder(const PemPair& pem) {
    const Certificate certificate = Load(pem);
    Start(certificate);
    return {server_->address(), {certificate.Pin()}};
  }

  Result<std::string> FetchTrusting(const PemPair& authority, std::string_view host) const {
    const TempDir dir;
    WriteFile(dir.path() / "ca.pem", authority.chain);
    setenv("SSL_CERT_FILE", (dir.path() / "ca.pem").c_str(), 1);
    const OnExit unset([] { unsetenv("SSL_CERT_FILE"); });
    return Fetch(fmt::format("https://{}:{}/", host, port()));
  }

  const Timestamp now_ = SystemClock().Now();
  const PemPair authority_ = Must(CreateAuthority(now_));
};

TEST_F(Tls, CarriesBodiesLargerThanTheSocketsBuffers) {
  serve_ = [](const Request& request) {
    return Response{.body = {Share(request.Origin()), Share(request.body), Share("end")}};
  };
  const Endpoint endpoint = StartUnder(Issue());
  std::string body;
  for (int i = 0; body.size() < 12 * kMiB; ++i) body += std::to_string(i);
  const Response reply = Must(Send(endpoint, {.method = "POST", .path = "/", .body = body}));
  EXPECT_TRUE(reply.Text() == fmt::format("https://127.0.0.1:{}{}end", port(), body));
}

TEST_F(Tls, PlainHttpIsToldWhyAndNeverServed) {
  StartUnder(Issue());
  EXPECT_THAT(Ask(Post("/", "body")), IsRefused(400, "https://"));
  EXPECT_EQ(served_, 0);
}

TEST_F(Tls, AHandshakeThatStallsIsCut) {
  options_.timeouts.header = 50ms;
  StartUnder(Issue());
  RawClient client(port());
  client.Send("\x16\x03\x01");
  EXPECT_EQ(client.ReadToEnd(), "");
}

TEST_F(Tls, ABrokenHandshakeEndsOnlyItsOwnConnection) {
  const Endpoint endpoint = StartUnder(Issue());
  RawClient client(port());
  client.Send("\x16\x03\x01\x01\x01" + std::string(0x101, 'x'));  // A whole record of nonsense.
  EXPECT_THAT(client.ReadToEnd(), testing::StartsWith("\x15"));   // An alert.
  EXPECT_THAT(Must(Send(endpoint, {.method = "GET", .path = "/"})), IsReply(200, ""));
}

TEST_F(Tls, NothingIsSentToAServerWithAnotherKey) {
  Endpoint endpoint = StartUnder(Issue());
  const Certificate next = Load(Issue());
  server_->UseCertificate(next);
  const Request request{.method = "GET", .path = "/"};
  EXPECT_THAT(Send(endpoint, request), FailsWith(ErrorCode::kUnauthenticated));
  EXPECT_EQ(served_, 0);
  endpoint.pins.push_back(next.Pin());
  EXPECT_THAT(Must(Send(endpoint, request)), IsReply(200, ""));
}

TEST_F(Tls, ABadPairIsRefusedWithItsCause) {
  const PemPair good = Issue();
  for (const auto& [pair, cause] : std::vector<std::pair<PemPair, std::string>>{
           {{"", good.key}, "no certificate"},
           {{good.chain, good.chain}, "no private key"},
           {{good.chain, Issue().key}, "does not match"},
           {{good.chain + authority_.chain.substr(0, 200), good.key}, "2 of the chain is damaged"},
       }) {
    EXPECT_THAT(Certificate::Load(pair, now_), FailsWith(ErrorCode::kInvalidArgument, cause));
  }
  EXPECT_THAT(Certificate::Load(good, now_ + kCertificateLifetime + 1s),
              FailsWith(ErrorCode::kInvalidArgument, "expired"));
  EXPECT_THAT(Certificate::Load(good, now_ - kBackdating - 1s),
              FailsWith(ErrorCode::kInvalidArgument, "not valid until"));
}

TEST_F(Tls, ACertificateOffersAHostThatItCovers) {
  EXPECT_EQ(Load(Issue({"lake.example", "::1"})).HostFor("::1"), "::1");
  EXPECT_EQ(Load(Issue({"*.example", "lake.example"})).HostFor("::1"), "lake.example");
}

TEST_F(Tls, ANameCannotSmuggleInAnother) {
  const std::vector<std::string> names{"a,DNS:b"};
  EXPECT_THAT(IssueCertificate(authority_, names, now_), FailsWith(ErrorCode::kInvalidArgument));
}

TEST_F(Tls, FetchChecksTheAuthorityAndTheName) {
  serve_ = [](const Request& /*request*/) { return JsonResponse(200, "{}"); };
  StartUnder(Issue());
  EXPECT_EQ(Must(FetchTrusting(authority_, "127.0.0.1")), "{}");
  EXPECT_THAT(FetchTrusting(authority_, "localhost"), FailsWith(ErrorCode::kIo, "subject name"));
  EXPECT_THAT(FetchTrusting(Must(CreateAuthority(now_)), "127.0.0.1"),
              FailsWith(ErrorCode::kIo, "issuer"));
  EXPECT_THAT(Fetch(fmt::format("https://127.0.0.1:{}/", port())), FailsWith(ErrorCode::kIo));
  EXPECT_EQ(served_, 1);
}

using Fetching = ServerFixture;

TEST_F(Fetching, IsBoundedAndFollowsNoRedirect) {
  serve_ = [](const Request& request) -> Response {
    if (request.path == "/moved") return {.status = 302, .headers = {{"Location", "/?1"}}};
    return JsonResponse(200, std::string(std::stoul(request.query), 'x'));
  };
  Start();
  const std::string url = fmt::format("http://127.0.0.1:{}/", port());
  EXPECT_EQ(Must(Fetch(fmt::format("{}?{}", url, kMaxFetchBytes))).size(), kMaxFetchBytes);
  EXPECT_THAT(Fetch(fmt::format("{}?{}", url, kMaxFetchBytes + 1)),
              FailsWith(ErrorCode::kIo, "larger than"));
  EXPECT_THAT(Fetch(url + "moved"), FailsWith(ErrorCode::kIo, "302"));
}

TEST_F(Fetching, TakesOnlyWebUrls) {
  const TempDir dir;
  WriteFile(dir.path() / "keys", "{}");
  for (const std::string& url : std::vector<std::string>{
           "", "keys", "http://", "file://" + (dir.path() / "keys").string()}) {
    EXPECT_THAT(Fetch(url), FailsWith(ErrorCode::kInvalidArgument)) << url;
  }
}

}  // namespace
}  // namespace tarn::http
