#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <boost/json/value.hpp>

#include "base/json/object.h"
#include "bigquery/column.h"
#include "query/engine/engine.h"
#include "query/rows/layout_cache.h"
#include "scan/planner.h"

// Reading: from tables and translated selects to rows. docs/translator.md has the contract.
namespace tarn::query {

enum class SourceId : std::int32_t {};
enum class Part : std::uint8_t { kRows, kSnapshots, kFiles, kHistory, kPartitions };

// A table at one snapshot, one of its parts, or rows that the job keeps.
struct Source {
  std::vector<bigquery::Column> columns;
  catalog::Call call;       // Of a table.
  catalog::EntryName name;  // Of a table.
  catalog::EntryPtr entry;  // Null for kept rows.
  std::optional<iceberg::SnapshotId> snapshot;
  const iceberg::Schema* schema = nullptr;  // Of a table: the one in `entry` that `columns` show.
  Part part = Part::kRows;
  std::filesystem::path kept;  // The file of kept rows.

  const iceberg::TableMetadata& table() const {
    return std::get<iceberg::TableMetadata>(entry->metadata);
  }
};

struct Top {
  std::size_t column = 0;
  bool descending = false;
  bool nulls_first = false;
  std::int64_t rows = 0;
};

struct Scan {
  SourceId source{};
  std::vector<std::size_t> columns;
  boost::json::value filter = true;
  std::optional<Top> top;
  bool row_ids = false;
  bool lineage = false;  // Adds format 3's `row_id` and `row_sequence`, which may be null.
  // If set, exactly these files, instead of those planned. `row_file` is an index into them.
  std::optional<std::vector<scan::FileTask>> tasks;
};

struct Select {
  std::string sql;
  std::vector<bigquery::Column> columns;
  std::vector<Scan> scans;
};

Result<Select> ReadSelect(JsonObject json);

// A confined worker in which a select's relations exist.
struct Prepared {
  std::vector<storage::HeldPath> files;  // Those that the worker reads.
  std::unique_ptr<Worker> worker;
  std::string sql;  // A checked SELECT of the select's rows, whose columns are `c0`, `c1`, …
  std::vector<std::vector<scan::FileTask>> tasks;  // For each scan.
};

constexpr std::uint64_t kMaxResultBytes = 2048 * kMiB;  // As the JSON of its rows.
constexpr std::size_t kMaxResultRowBytes = 64 * kMiB;

// A query's rows, in a file that ends with this object. Thread-safe.
class ResultRows {
 public:
  virtual ~ResultRows() = default;
  virtual const std::vector<bigquery::Column>& columns() const = 0;
  virtual std::int64_t count() const = 0;
  virtual std::uint64_t bytes() const = 0;

  // Rows from `first` on, as BigQuery sends them, with a TIMESTAMP as whole microseconds. It stops
  // at `rows`, or once it has passed `bytes`.
  virtual Result<boost::json::array> Page(std::int64_t first, std::int64_t rows,
                                          std::size_t bytes) const = 0;
};

// One job's sources and scratch files. For one thread.
class Workspace {
 public:
  struct Parts {
    const catalog::Backend& backend;
    scan::Planner& planner;
    Engine& engine;
    LayoutCache* layouts = nullptr;  // Without one, each select reads every file's footer again.
  };
  Workspace(const Parts& parts, Lease lease);

  const Parts& parts() const { return parts_; }
  const Lease& lease() const { return lease_; }

  // A new name in the scratch folder.
  std::filesystem::path NewScratchFile();

  // Writes a file in the scratch folder, and returns its path. A scan's task may name it.
  Result<std::string> WriteOwnFile(std::string_view bytes);
  bool IsOwnFile(const std::string& path) const { return own_files_.contains(path); }

  // Pins the snapshot that was current `as_of` then, or is now. The right to read the rows is
  // checked when they are scanned, so that a source can be the target of one who may only write.
  Result<SourceId> Open(const catalog::Call& call, catalog::EntryName name, catalog::EntryPtr table,
                        Part part = Part::kRows, std::optional<Timestamp> as_of = std::nullopt);
  Result<const Source*> Find(SourceId id) const;

  Result<Prepared> Prepare(const Select& select);

  // Makes `scan0`, `scan1`, …, each with all the columns of one group of a table's files.
  Result<Prepared> PrepareFiles(SourceId table, std::vector<std::vector<scan::FileTask>> groups,
                                bool lineage = false);

  // Plans and binds the select without running it. Adds to `bytes_planned` as running it would.
  Status DryRun(const Select& select);

  // `file` lies outside the scratch folder, on the same disk.
  Result<std::shared_ptr<const ResultRows>> Collect(const Select& select,
                                                    const std::filesystem::path& file);

  struct Kept {
    SourceId source;
    std::int64_t rows;
  };
  Result<Kept> Keep(const Select& select);

  // Of the planned files' columns that selects have read so far. Planning more than the limit
  // fails.
  std::int64_t bytes_planned() const { return bytes_planned_; }
  void LimitBytes(std::int64_t limit) { byte_limit_ = limit; }

 private:
  using Tasks = std::vector<std::vector<scan::FileTask>>;

  // Runs a prepared select, and says how many rows it gave.
  using Consumer = std::function<Result<std::int64_t>(Prepared&)>;

  Result<Tasks> Plan(const Select& select);

  // The relation of a select's only scan keeps just the rows that meet `condition`, if there is
  // one.
  Result<Prepared> Bind(const Select& select, Tasks tasks, std::string_view condition = {});

  // May call `consume` several times, on more files each time. The last call is the one that
  // counts.
  Result<std::int64_t> Run(const Select& select, const Consumer& consume);

  Parts parts_;
  Lease lease_;
  std::deque<Source> sources_;
  std::uint64_t scratch_files_ = 0;
  std::set<std::string> own_files_;
  std::int64_t bytes_planned_ = 0;
  std::optional<std::int64_t> byte_limit_;
};

}  // namespace tarn::query
