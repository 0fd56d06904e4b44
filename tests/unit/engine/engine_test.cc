#include "query/engine/engine.h"

#include <csignal>
#include <fstream>
#include <thread>

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/files.h"
#include "support/matchers.h"

namespace tarn::query {
namespace {

using enum ErrorCode;
using testing::HasSubstr;
using testing::Not;

bool HasLandlock() { return syscall(444, nullptr, 0, 1) >= 1; }

std::vector<pid_t> ChildrenOf(pid_t parent) {
  std::vector<pid_t> children;
  for (const auto& task :
       std::filesystem::directory_iterator(fmt::format("/proc/{}/task", parent))) {
    std::ifstream ids(task.path() / "children");
    for (pid_t id = 0; ids >> id;) children.push_back(id);
  }
  return children;
}

class WorkerTest : public testing::Test {
 protected:
  WorkerTest() {
    WriteFile(Path("table/planned.csv"), "a\n1\n");
    WriteFile(Path("table/other.csv"), "a\n2\n");
    std::filesystem::create_directory(Path("scratch"));
  }

  std::filesystem::path Path(std::string_view name) const { return dir_.path() / name; }
  std::string Quoted(std::string_view name) const { return SqlString(Path(name).native()); }

  std::unique_ptr<Worker> Start() {
    return Must(engine_.Start({.scratch = Path("scratch"), .stop = stop_.get_token()}));
  }
  std::unique_ptr<Worker> Confined() {
    std::unique_ptr<Worker> worker = Start();
    EXPECT_THAT(worker->Confine({Path("table/planned.csv")}), IsOk());
    return worker;
  }

  TempDir dir_;
  std::stop_source stop_;
  Engine engine_{
      {.worker = TARN_WORKER, .memory_bytes = 64 * kMiB, .threads = 2, .spill_bytes = 8 * kMiB}};
};

TEST_F(WorkerTest, GivesText) {
  const std::string odd("it's \0 \\ \"", 10);
  EXPECT_EQ(
      Must(Confined()->Run(
          fmt::format("SELECT 2 + 2, NULL, 1.5::DOUBLE, {} AS {}, MAP{{'a': [true]}}, "
                      "make_timestamptz(0)::VARCHAR",
                      SqlString(odd), SqlName("a\"b")))),
      (Cells{{"4", std::nullopt, "1.5", odd, R"({"a":["true"]})", "1970-01-01 00:00:00+00"}}));
}

TEST_F(WorkerTest, InheritsNothingFromTheOneBefore) {
  constexpr std::string_view kRandom = "SELECT random(), uuid()::VARCHAR";
  auto worker = Confined();
  const Cells first = Must(worker->Run(kRandom));
  ASSERT_THAT(worker->Run("CREATE TABLE left_behind AS SELECT 1"), IsOk());
  worker.reset();

  worker = Start();
  ASSERT_THAT(worker->Confine({Path("table/other.csv")}), IsOk());
  const Cells second = Must(worker->Run(kRandom));
  EXPECT_NE(first[0][0], second[0][0]);
  EXPECT_NE(first[0][1], second[0][1]);
  EXPECT_THAT(worker->Run("FROM left_behind"), FailsWith(kInvalidArgument, "does not exist"));
  EXPECT_THAT(worker->Run("FROM " + Quoted("table/planned.csv")), FailsWith(kInvalidArgument));
  EXPECT_EQ(Must(worker->Run("FROM " + Quoted("table/other.csv"))), (Cells{{"2"}}));
}

TEST_F(WorkerTest, PassesLongRequestsAndAnswers) {
  const std::string text(kMiB, 'x');
  EXPECT_EQ(Must(Confined()->Run("SELECT " + SqlString(text))), (Cells{{text}}));
}

// Each thread keeps one context of zstd, so a failure must leave nothing in it.
TEST_F(WorkerTest, ADamagedPageDoesNotSpoilTheNext) {
  const auto worker = Confined();
  ASSERT_THAT(worker->Run(fmt::format("COPY (FROM range(1000)) TO {} (COMPRESSION zstd)",
                                      Quoted("scratch/sound.parquet"))),
              IsOk());
  std::string bytes = ReadFile(Path("scratch/sound.parquet"));
  const std::size_t frame = bytes.find("\x28\xb5\x2f\xfd");
  ASSERT_NE(frame, std::string::npos);
  bytes.replace(frame + 10, 40, 40, '\xff');  // Past the headers of the frame and its first block.
  WriteFile(Path("scratch/damaged.parquet"), bytes);

  const std::string sum = "SELECT sum(range)::BIGINT FROM ";
  for (int round = 0; round < 10; ++round) {
    EXPECT_THAT(worker->Run(sum + Quoted("scratch/damaged.parquet")),
                FailsWith(kInvalidArgument, "ZSTD"));
    EXPECT_EQ(Must(worker->Run(sum + Quoted("scratch/sound.parquet"))), (Cells{{"499500"}}));
  }
}

TEST_F(WorkerTest, ACrashIsAFaultOfThatWorkerAlone) {
  auto worker = Confined();
  const std::vector<pid_t> supervisors = ChildrenOf(getpid());
  ASSERT_EQ(supervisors.size(), 1);
  const std::vector<pid_t> forks = ChildrenOf(supervisors[0]);
  ASSERT_EQ(forks.size(), 1);
  kill(forks[0], SIGTERM);
  EXPECT_THAT(worker->Run("SELECT 1"), FailsWith(kInternal, "ended with signal 15"));
  worker.reset();
  EXPECT_THAT(Confined()->Run("SELECT 1"), IsOk());
}

TEST_F(WorkerTest, CheckPassesSelectsOfRelationsInScope) {
  const auto worker = Confined();
  for (const char* sql : {
           "SELECT abs(c0), 1e999 FROM SCAN0 JOIN unnest([1]) ON true, range(3), (VALUES (1))",
           "WITH a AS (FROM scan0), b AS (FROM a) SELECT (SELECT 1 FROM b) FROM a UNION FROM b",
           "WITH RECURSIVE a(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM a) FROM a",
           "FROM scan0 PIVOT (sum(c0) FOR c1 IN (1, 2))",
       }) {
    EXPECT_THAT(worker->Check(sql, {"scan0"}), IsOk()) << sql;
  }
}

TEST_F(WorkerTest, CheckRefusesAllElse) {
  const auto worker = Confined();
  for (const char* sql : {
           "",
           "SELECT 1; SELECT 2",
           "SELECT 1;",
           "SELECT 1 --",
           "SELECT 1) UNION (SELECT 2",
           "COPY scan0 TO 'x'",
           "SET threads = 1",
           "DESCRIBE scan0",
           "FROM scan1",
           "FROM main.scan0",
           "FROM duckdb_views",
           "FROM 'a.parquet'",
           "FROM read_parquet('a')",
           "FROM query('SELECT 1')",
           "FROM scan0, scan0 JOIN glob('*') ON true",
           "FROM glob('*') PIVOT (count(*) FOR file IN ('a'))",
           "FROM unnest((SELECT list(file) FROM glob('*')))",
           "SELECT 1 ORDER BY (FROM duckdb_settings())",
           "SELECT 1 LIMIT (FROM duckdb_views)",
           "SELECT current_setting('temp_directory')",
           "SELECT ('threads').CURRENT_SETTING()",
           "SELECT list_transform([1], lambda x: pg_get_viewdef(x))",
           "SELECT json_serialize_plan('FROM scan0')",
           "WITH duckdb_views AS (FROM duckdb_views) FROM duckdb_views",
           "WITH a AS (FROM duckdb_views), duckdb_views AS (SELECT 1) FROM a",
           "WITH RECURSIVE duckdb_views AS (FROM duckdb_views UNION SELECT 1) SELECT 1",
           "FROM (WITH duckdb_views AS (SELECT 1) SELECT 1), duckdb_views",
       }) {
    EXPECT_THAT(worker->Check(sql, {"scan0"}), FailsWith(kInvalidArgument)) << sql;
  }
}

TEST_F(WorkerTest, ReachesOnlyItsFilesAndItsScratchFolder) {
  const auto worker = Confined();
  EXPECT_EQ(Must(worker->Run("FROM " + Quoted("table/planned.csv"))), (Cells{{"1"}}));
  EXPECT_THAT(worker->Run("COPY (SELECT 1) TO " + Quoted("scratch/a.csv")), IsOk());
  for (const std::string& sql : {
           "FROM " + Quoted("table/other.csv"),
           "FROM " + Quoted("scratch/../table/other.csv"),
           "COPY (SELECT 1) TO " + Quoted("table/new.csv"),
           std::string("SET enable_external_access = true"),
           std::string("SET memory_limit = '1TB'"),
           "LOAD " + Quoted("scratch/a.duckdb_extension"),
       }) {
    const auto result = worker->Run(sql);
    ASSERT_THAT(result, FailsWith(kInvalidArgument)) << sql;
    EXPECT_THAT(result.error().message, Not(HasSubstr(dir_.path())));
  }
}

TEST_F(WorkerTest, TheKernelKeepsPlannedFilesAsTheyAre) {
  if (!HasLandlock()) GTEST_SKIP() << "The kernel has no Landlock";
  EXPECT_THAT(Confined()->Run(fmt::format("COPY (SELECT 9) TO {} (USE_TMP_FILE false)",
                                          Quoted("table/planned.csv"))),
              FailsWith(kInvalidArgument, "Permission denied"));
  EXPECT_EQ(ReadFile(Path("table/planned.csv")), "a\n1\n");
  std::filesystem::create_directory_symlink(Path("table"), Path("link"));
  EXPECT_THAT(Start()->Confine({Path("link/other.csv")}), FailsWith(kInvalidArgument));
  EXPECT_THAT(Start()->Confine({Path("table")}), FailsWith(kInvalidArgument, "not a regular file"));
}

TEST_F(WorkerTest, ErrorsAreFitForUsers) {
  const auto worker = Confined();
  EXPECT_EQ(worker->Run("SELECT error('A Error: b\nc')").error().message, "A Error: b\nc");
  EXPECT_EQ(worker->Run("SELECT 'x'::INT").error().message,
            "Could not convert string 'x' to INT32");
}

TEST_F(WorkerTest, AnExportIsWholeOrFails) {
  const auto worker = Confined();
  ASSERT_THAT(worker->Export("SELECT range::VARCHAR FROM range(3)", Path("scratch/a"), 6), IsOk());
  EXPECT_EQ(ReadFile(Path("scratch/a")), "0\n1\n2\n");
  EXPECT_THAT(worker->Export("SELECT range::VARCHAR FROM range(4)", Path("scratch/a"), 6),
              FailsWith(kTooLarge));
  EXPECT_THAT(worker->Export("SELECT if(range = 999999, error('late'), '') FROM range(1000000)",
                             Path("scratch/a"), 8 * kMiB),
              FailsWith(kInvalidArgument, "late"));
}

TEST_F(WorkerTest, MemoryAndSpillAreBounded) {
  EXPECT_THAT(Confined()->Run("SELECT len(list(range)) FROM range(100000000)"),
              FailsWith(kTooLarge, "Resources exceeded"));
  EXPECT_THAT(Confined()->Run("CREATE TABLE t AS SELECT random() FROM range(100000000)"),
              FailsWith(kTooLarge, "temporary disk space"));
#ifndef __SANITIZE_ADDRESS__
  // DuckDB does not count this one.
  EXPECT_THAT(Confined()->Run("SELECT length(repeat('x', 2000000000 + range)) FROM range(1)"),
              FailsWith(kTooLarge, "memory"));
#endif
}

TEST_F(WorkerTest, AStopEndsAnEndlessQuery) {
  const auto worker = Confined();
  const std::jthread stopper([&] {
    while (!std::filesystem::exists(Path("scratch/a"))) std::this_thread::yield();
    stop_.request_stop();
  });
  EXPECT_THAT(worker->Export("SELECT sum(hash(range))::VARCHAR FROM range(1000000000000000)",
                             Path("scratch/a"), kKiB),
              FailsWith(kInvalidArgument, "stopped"));
}

TEST_F(WorkerTest, ABusyWorkerDiesWithItsServer) {
  ASSERT_EQ(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
  const pid_t server = fork();
  if (server == 0) {
    std::ignore = Confined()->Export(
        "SELECT sum(hash(range))::VARCHAR FROM range(1000000000000000)", Path("scratch/a"), kKiB);
    _exit(1);
  }
  while (!std::filesystem::exists(Path("scratch/a"))) std::this_thread::yield();
  kill(server, SIGKILL);
  int ended = 0;
  while (wait(nullptr) > 0) ++ended;
  EXPECT_EQ(ended, 3);  // The server, the supervisor and its fork.
}

}  // namespace
}  // namespace tarn::query
