#include <future>

#include "http/server_fixture.h"

namespace tarn::http {
namespace {

using namespace std::chrono_literals;
using ServerTimeouts = ServerFixture;

// No test depends on finishing within this: each waits for it to run out.
constexpr auto kShort = 50ms;

Response Trickle(RawClient& client, std::string_view piece) {
  while (!client.HasInput()) client.Send(piece);
  return client.ReadReply();
}

TEST_F(ServerTimeouts, ASilentNewConnectionIsClosed) {
  options_.timeouts.header = kShort;
  Start();
  EXPECT_EQ(RawClient(port()).ReadToEnd(), "");
}

TEST_F(ServerTimeouts, ATricklingHeaderGets408) {
  options_.timeouts.header = 4 * kShort;
  Start();
  RawClient client(port());
  client.Send("GET /slow HTTP/1.1\r\nA: ");
  EXPECT_THAT(Trickle(client, "a"), IsRefused(408, "/slow"));
}

TEST_F(ServerTimeouts, ATricklingOrStalledBodyGets408) {
  options_.timeouts.transfer = 4 * kShort;
  Start();
  RawClient client(port());
  client.Send(PostHead("/", kMiB));
  EXPECT_THAT(Trickle(client, "a"), IsRefused(408, ""));
  EXPECT_THAT(Ask(PostHead("/", 2) + "a"), IsRefused(408, ""));
  EXPECT_EQ(served_, 0);
}

TEST_F(ServerTimeouts, AnIdleConnectionIsClosedButNotOneBeingServed) {
  options_.timeouts.idle = kShort;
  options_.timeouts.transfer = 4 * kShort;
  Start();
  RawClient busy(port());
  busy.Send(Get("/held"));
  held_.acquire();

  RawClient idle(port());
  EXPECT_EQ(idle.Ask(Get("/")).status, 200);
  EXPECT_EQ(idle.ReadToEnd(), "");
  EXPECT_EQ(Ask(PostHead("/", 1)).status, 408);

  release_.release();
  EXPECT_EQ(busy.ReadReply().status, 200);
}

TEST_F(ServerTimeouts, AStalledReaderIsCutAndItsReplyFreed) {
  options_.timeouts.transfer = kShort;
  const auto freed = std::make_shared<std::promise<void>>();
  serve_ = [freed](const Request&) {
    const auto destroy = [freed](const std::string* bytes) {
      delete bytes;
      freed->set_value();
    };
    return Response{.body = {SharedBytes(new std::string(64 * kMiB, 'x'), destroy)}};
  };
  Start();
  RawClient client(port());
  client.Send(Get("/"));
  freed->get_future().wait();
  EXPECT_LT(client.ReadToEnd().size(), 64 * kMiB);
}

TEST_F(ServerTimeouts, LingeringEnds) {
  options_.timeouts.linger = kShort;
  Start();
  RawClient client(port());
  EXPECT_EQ(client.Ask(PostHead("/denied", kMiB)).status, 401);
  const auto keep_sending = [&] {
    while (true) {
      client.Send("a");
      std::this_thread::sleep_for(1ms);  // Slower than would count as progress.
    }
  };
  EXPECT_THROW(keep_sending(), std::system_error);
}

using Draining = ServerFixture;

TEST_F(Draining, FinishesRequestsInFlightAndClosesTheRest) {
  Start();
  RawClient idle(port());
  EXPECT_EQ(idle.Ask(Get("/")).status, 200);
  RawClient silent(port());
  RawClient being_served(port());
  being_served.Send(Post("/held", "one"));
  held_.acquire();
  RawClient mid_body(port());
  mid_body.Send(PostHead("/", 3) + "t");
  RawClient mid_head(port());
  mid_head.Send("GET / HT");

  const std::jthread drain([this] { server_->Drain(); });
  EXPECT_EQ(idle.ReadToEnd(), "");
  EXPECT_EQ(silent.ReadToEnd(), "");

  EXPECT_THAT(mid_body.Ask("wo"), IsReply(200, "two"));
  EXPECT_EQ(mid_head.Ask("TP/1.1\r\n\r\n").status, 200);
  release_.release();
  const Response reply = being_served.ReadReply();
  EXPECT_THAT(reply, IsReply(200, "one"));
  EXPECT_EQ(reply.Header("Connection"), "close");
}

TEST_F(Draining, CutsConnectionsAtItsDeadlineButWaitsForTheService) {
  options_.timeouts.drain = kShort;
  Start();
  RawClient stalled(port());
  EXPECT_EQ(stalled.Ask(PostHead("/", 3, kExpectContinue)).status, 100);
  RawClient being_served(port());
  being_served.Send(Get("/held"));
  held_.acquire();

  const auto drain = std::async(std::launch::async, [this] { server_->Drain(); });
  EXPECT_EQ(stalled.ReadToEnd(), "");
  EXPECT_EQ(being_served.ReadToEnd(), "");
  EXPECT_EQ(drain.wait_for(0s), std::future_status::timeout);
  release_.release();
}

TEST_F(Draining, FreesThePortAtOnce) {
  Start();
  EXPECT_EQ(Ask(Get("/", "Connection: close\r\n")).status, 200);
  server_->Drain();
  options_.address.port = port();
  EXPECT_THAT(Server::Listen(options_), IsOk());
}

}  // namespace
}  // namespace tarn::http
