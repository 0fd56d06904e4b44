#include "base/child.h"

#include <csignal>
#include <thread>

#include <fcntl.h>
#include <unistd.h>

#include "support/matchers.h"

namespace tarn {
namespace {

std::unique_ptr<Child> Shell(std::string script) {
  return Must(Child::Spawn({.program = "/bin/sh", .arguments = {"-c", std::move(script)}}));
}

TEST(Child, OutlivesTheThreadThatStartedIt) {
  std::unique_ptr<Child> child;
  std::jthread([&] { child = Shell("while read -r line; do echo \"<$line>\"; done"); }).join();
  ASSERT_THAT(child->WriteLine("a\nb"), IsOk());
  EXPECT_EQ(Must(child->ReadLine(10)), "<a>");
  EXPECT_EQ(Must(child->ReadLine(10)), "<b>");
  const pid_t id = child->id();
  child.reset();
  EXPECT_NE(kill(id, 0), 0);
}

TEST(Child, InheritsNothing) {
  const int open_file = open("/dev/null", O_RDONLY);
  const auto child =
      Shell(fmt::format("test -e /proc/$$/fd/{}; echo $? $(wc -c </proc/$$/environ)", open_file));
  EXPECT_EQ(Must(child->ReadLine(10)), "1 0");
  close(open_file);
}

TEST(Child, SaysHowItEnded) {
  const auto child = Shell("exit 3");
  EXPECT_THAT(child->ReadLine(10), FailsWith(ErrorCode::kInternal, "status 3"));
  EXPECT_THAT(child->WriteLine("anyone?"), FailsWith(ErrorCode::kInternal));
  EXPECT_FALSE(child->IsRunning());
}

TEST(Child, SaysWhyItCannotStart) {
  EXPECT_THAT(Child::Spawn({.program = "/missing"}), FailsWith(ErrorCode::kIo, "No such file"));
}

TEST(Child, IsKilledByAStopOrALongLine) {
  std::stop_source stop;
  const auto silent = Shell("read -r line");
  const std::jthread stopper([&] { stop.request_stop(); });
  EXPECT_THAT(silent->ReadLine(10, stop.get_token()), FailsWith(ErrorCode::kInternal, "signal 9"));
  EXPECT_THAT(Shell("while :; do printf x; done")->ReadLine(10), FailsWith(ErrorCode::kTooLarge));
}

}  // namespace
}  // namespace tarn
