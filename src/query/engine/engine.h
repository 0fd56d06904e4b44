#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "base/child.h"
#include "base/result.h"

namespace tarn::query {

struct EngineOptions {
  std::filesystem::path worker;  // The program that holds DuckDB.
  std::size_t memory_bytes = 4096 * kMiB;
  unsigned threads = 0;                    // Zero for one a core.
  std::size_t spill_bytes = 32768 * kMiB;  // Also the most that any one scratch file may hold.
};

// What a job lends to each of its workers.
struct Lease {
  std::filesystem::path scratch;  // The only folder that a worker may write. It exists.
  std::stop_token stop;           // Kills the worker. The job's deadline comes this way too.
};

using Cell = std::optional<std::string>;
using Cells = std::vector<std::vector<Cell>>;

// One DuckDB in a process of its own, which ends with this object. For one thread. An error of the
// SQL or the data, a stop, and running out of memory are refusals; a crash is kInternal.
class Worker {
 public:
  virtual ~Worker() = default;

  // Lets it read `files`, and then locks it for good: only those and the scratch folder are open to
  // it. Call it once, before any statement that reads a file. No path may hold a symbolic link.
  virtual Status Confine(const std::vector<std::filesystem::path>& files) = 0;

  // Runs SQL that the server wrote. The last statement's result, which must be small, comes as
  // text. It may hold strings, booleans, integers and doubles: cast the rest to VARCHAR. A list,
  // struct or map of those comes as JSON whose leaves are strings.
  virtual Result<Cells> Run(std::string_view sql) = 0;

  // Writes a SELECT's one column of text to `file` in the scratch folder, a line for each row.
  // Fails with kTooLarge beyond `max_bytes`.
  virtual Status Export(std::string_view sql, const std::filesystem::path& file,
                        std::uint64_t max_bytes) = 0;

  // Refuses all but a single SELECT that reads only its own WITH tables and `relations`, and calls
  // only harmless functions. What passes may stand in parentheses in the server's own SQL.
  virtual Status Check(std::string_view sql, const std::vector<std::string>& relations) = 0;
};

// Starts workers, each as a fork of a supervisor that has DuckDB open and serves one at a time. It
// keeps the supervisors for later ones, and must outlive its workers. Thread-safe.
class Engine {
 public:
  explicit Engine(EngineOptions options);
  Result<std::unique_ptr<Worker>> Start(const Lease& lease);

  // Has a supervisor open DuckDB now, if none is idle, for a Start that will come soon.
  Status Prepare();

 private:
  Result<std::unique_ptr<Child>> TakeSupervisor();
  void GiveBack(std::unique_ptr<Child> supervisor);

  const EngineOptions options_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Child>> idle_;
};

// Text as text in DuckDB's SQL.
std::string SqlString(std::string_view text);
std::string SqlName(std::string_view name);

}  // namespace tarn::query
