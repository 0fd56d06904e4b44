#include <deque>

#include <sys/resource.h>
#include <unistd.h>

#include "base/deflate.h"
#include "base/on_exit.h"
#include "http/server_fixture.h"

namespace tarn::http {
namespace {

using ServerLimits = ServerFixture;

void ExpectOverloaded(const Response& reply, std::string_view cause) {
  EXPECT_THAT(reply, IsRefused(503, cause));
  EXPECT_EQ(reply.Header("Retry-After"), "1");
}

TEST_F(ServerLimits, HeaderSize) {
  Start();
  const auto with_field = [](std::size_t size) {
    return Get("/p", "A: " + std::string(size, 'a') + "\r\n");
  };
  EXPECT_EQ(Ask(with_field(63 * kKiB)).status, 200);
  EXPECT_THAT(Ask(with_field(64 * kKiB)), IsRefused(431, "/p"));
  EXPECT_THAT(Ask(Get(std::string(kMiB, '/'))), IsRefused(431, "65536"));

  std::string fields;
  for (int i = 0; i < 300; ++i) fields += "A: a\r\n";
  EXPECT_THAT(Ask(Get("/", fields)), IsRefused(431, "256 fields"));
}

TEST_F(ServerLimits, BodySizeHoweverItIsSent) {
  options_.limits.body_bytes = 1000;
  options_.limits.large_body_bytes = 100;
  Start();
  const std::string most(1000, 'x');
  EXPECT_THAT(Ask(Post("/", most)), IsReply(200, most));
  EXPECT_THAT(Ask(PostHead("/", 1001)), IsRefused(413, "1000 bytes"));

  const std::string chunks = fmt::format("{}3e8\r\n{}\r\n", kChunkedHead, most);
  EXPECT_THAT(Ask(chunks + "0\r\n\r\n"), IsReply(200, most));
  EXPECT_THAT(Ask(chunks + "1\r\n"), IsRefused(413, "1000 bytes"));

  EXPECT_THAT(Ask(Post("/", Gzip(most), kGzipped)), IsReply(200, most));
  EXPECT_THAT(Ask(Post("/", Gzip(most + "x"), kGzipped)), IsRefused(413, "inflated"));
}

TEST_F(ServerLimits, AClientStillSendingSeesAnEarlyReply) {
  Start();
  const std::string body(40 * kMiB, 'x');
  EXPECT_THAT(Ask(Post("/", body)), IsRefused(413, ""));
  EXPECT_THAT(Ask(Post("/denied", body)), IsReply(401, "denied"));
}

TEST_F(ServerLimits, BodiesShareOneBudgetWithRoomKeptForSmallOnes) {
  options_.limits.buffered_bytes = 8000;
  options_.limits.large_body_bytes = 500;
  Start();
  RawClient holder(port());
  holder.Send(Post("/held", std::string(6800, 'x')));
  held_.acquire();

  const std::string large(900, 'x');
  ExpectOverloaded(Ask(Post("/", large)), "bodies");
  ExpectOverloaded(Ask(Post("/", Gzip(large), kGzipped)), "bodies");
  EXPECT_EQ(Ask(Post("/", std::string(500, 'x'))).status, 200);
  EXPECT_EQ(served_, 2);

  release_.release();
  EXPECT_EQ(holder.ReadReply().status, 200);
  EXPECT_EQ(Ask(Post("/", std::string(7000, 'x'))).status, 200);
}

TEST_F(ServerLimits, AFullQueueRefusesButScreeningGoesOn) {
  options_.limits.workers = 1;
  options_.limits.queued_requests = 1;
  Start();
  RawClient running(port());
  running.Send(Get("/held"));
  held_.acquire();

  // One of the two takes the only place in the queue.
  RawClient first(port());
  RawClient second(port());
  first.Send(Get("/"));
  second.Send(Get("/"));
  while (!first.HasInput() && !second.HasInput()) {
  }
  RawClient& refused = first.HasInput() ? first : second;
  RawClient& queued = &refused == &first ? second : first;
  ExpectOverloaded(refused.ReadReply(), "waiting");
  EXPECT_EQ(Ask(Get("/denied")).status, 401);

  release_.release();
  EXPECT_EQ(queued.ReadReply().status, 200);
  EXPECT_EQ(served_, 2);
}

TEST_F(ServerLimits, LargeBodiesTakeTurnsAndLetSmallOnesPass) {
  options_.limits.large_body_bytes = 100;
  options_.limits.large_body_workers = 1;
  Start();
  const std::string large(1000, 'x');
  RawClient running(port());
  running.Send(Post("/held", large));
  held_.acquire();

  RawClient plain(port());
  RawClient packed(port());
  plain.Send(Post("/", large));
  packed.Send(Post("/", Gzip(large), kGzipped));
  EXPECT_THAT(Ask(Post("/", "small")), IsReply(200, "small"));
  EXPECT_FALSE(plain.HasInput() || packed.HasInput());

  release_.release();
  EXPECT_THAT(plain.ReadReply(), IsReply(200, large));
  EXPECT_THAT(packed.ReadReply(), IsReply(200, large));
}

TEST_F(ServerLimits, EveryWorkerCanBlockAtOnce) {
  Start();
  std::deque<RawClient> clients;
  for (int i = 0; i < 64; ++i) clients.emplace_back(port()).Send(Get("/held"));
  for (int i = 0; i < 64; ++i) held_.acquire();
  release_.release(64);
  for (RawClient& client : clients) EXPECT_EQ(client.ReadReply().status, 200);
}

TEST_F(ServerLimits, Connections) {
  options_.limits.connections = 1;
  Start();
  RawClient admitted(port());
  EXPECT_EQ(admitted.Ask(Get("/")).status, 200);
  ExpectOverloaded(Ask(Get("/")), "connections");
  EXPECT_EQ(admitted.Ask(Get("/")).status, 200);
}

TEST_F(ServerLimits, AcceptsAgainAfterRunningOutOfDescriptors) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "The sanitizers need descriptors of their own";
#endif
  Start();
  RawClient earlier(port());
  EXPECT_EQ(earlier.Ask(Get("/")).status, 200);
  RawClient waiting;
  {
    rlimit usual{};
    getrlimit(RLIMIT_NOFILE, &usual);
    const OnExit restore([&] { setrlimit(RLIMIT_NOFILE, &usual); });
    const rlimit none_left{.rlim_cur = STDERR_FILENO + 1, .rlim_max = usual.rlim_max};
    ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &none_left), 0);
    waiting.Connect(port());
    waiting.Send(Get("/"));
    EXPECT_FALSE(waiting.HasInput());
  }
  EXPECT_EQ(waiting.ReadReply().status, 200);
}

}  // namespace
}  // namespace tarn::http
