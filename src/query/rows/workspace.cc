#include "query/rows/workspace.h"

#include <algorithm>
#include <fstream>
#include <ranges>
#include <utility>

#include <fmt/ranges.h>

#include "base/text.h"
#include "base/uuid.h"
#include "iceberg/ancestry.h"
#include "iceberg/by_id.h"
#include "query/rows/cells.h"
#include "query/rows/parts.h"
#include "query/rows/relations.h"
#include "query/rows/result_file.h"
#include "query/rows/scan_plan.h"
#include "query/rows/sql_values.h"
#include "query/rows/top_files.h"

namespace tarn::query {
namespace {

std::string RelationName(std::size_t scan) { return fmt::format("scan{}", scan); }

// Checks the select, and gives its columns their names.
Result<std::string> CheckedSql(Worker& worker, const Select& select) {
  const auto relations = std::views::iota(0UZ, select.scans.size()) |
                         std::views::transform(RelationName) | std::ranges::to<std::vector>();
  TARN_TRY(worker.Check(select.sql, relations));
  return fmt::format("SELECT c{0} FROM ({1}) t(c{0})",
                     fmt::to_string(fmt::join(std::views::iota(0UZ, select.columns.size()), ", c")),
                     select.sql);
}

}  // namespace

Workspace::Workspace(const Parts& parts, Lease lease) : parts_(parts), lease_(std::move(lease)) {}

std::filesystem::path Workspace::NewScratchFile() {
  // A worker that could guess the name could move a link to a table's file there for us to write.
  return lease_.scratch / fmt::format("file-{}-{}", scratch_files_++, NewUuid());
}

Result<std::string> Workspace::WriteOwnFile(std::string_view bytes) {
  std::string path = NewScratchFile();
  std::ofstream file(path);
  file << bytes;
  file.close();
  if (!file) return Fail(ErrorCode::kIo, "Cannot write {}", path);
  own_files_.insert(path);
  return path;
}

Result<SourceId> Workspace::Open(const catalog::Call& call, catalog::EntryName name,
                                 catalog::EntryPtr table, Part part,
                                 std::optional<Timestamp> as_of) {
  if (catalog::KindOf(table->metadata) != catalog::EntryKind::kTable) {
    return Invalid("A view has no rows or snapshots of its own");
  }
  Source source{.call = call, .name = std::move(name), .entry = std::move(table), .part = part};
  source.snapshot = iceberg::CurrentSnapshotId(source.table());
  source.schema = &iceberg::CurrentSchema(source.table());
  if (as_of) {
    const iceberg::Snapshot* snapshot = TARN_TRY(SnapshotAsOf(source.table(), *as_of));
    source.snapshot = snapshot->id;
    const iceberg::Schema* then =
        iceberg::FindById(source.table().schemas, snapshot->schema_id.value_or(source.schema->id));
    if (then != nullptr) source.schema = then;
  }
  source.columns =
      part == Part::kRows ? bigquery::ToColumns(source.schema->fields) : PartColumns(part);
  sources_.push_back(std::move(source));
  return static_cast<SourceId>(sources_.size() - 1);
}

Result<const Source*> Workspace::Find(SourceId id) const {
  const auto index = static_cast<std::size_t>(id);
  if (index >= sources_.size()) return Invalid("The job has no source {}", std::to_underlying(id));
  return &sources_[index];
}

Result<Prepared> Workspace::Prepare(const Select& select) {
  return Bind(select, TARN_TRY(Plan(select)));
}

Result<Prepared> Workspace::PrepareFiles(SourceId table, Tasks groups, bool lineage) {
  const std::size_t width = TARN_TRY(Find(table))->columns.size();
  const auto columns = std::views::iota(0UZ, width) | std::ranges::to<std::vector>();
  Select select{.sql = "SELECT NULL", .columns = std::vector<bigquery::Column>(1)};
  for (std::vector<scan::FileTask>& tasks : groups) {
    select.scans.push_back(
        {.source = table, .columns = columns, .lineage = lineage, .tasks = std::move(tasks)});
  }
  return Prepare(select);
}

Status Workspace::DryRun(const Select& select) {
  TARN_TRY(Plan(select));
  const std::unique_ptr<Worker> worker = TARN_TRY(parts_.engine.Start(lease_));
  TARN_TRY(worker->Confine({}));
  for (const auto& [index, scan] : std::views::enumerate(select.scans)) {
    TARN_TRY(worker->Run(fmt::format("CREATE VIEW {} AS {}", RelationName(index),
                                     EmptyRelationSql(*TARN_TRY(Find(scan.source)), scan))));
  }
  TARN_TRY(worker->Run("DESCRIBE " + TARN_TRY(CheckedSql(*worker, select))));
  return {};
}

Result<std::shared_ptr<const ResultRows>> Workspace::Collect(const Select& select,
                                                             const std::filesystem::path& file) {
  std::shared_ptr<const ResultRows> rows;
  TARN_TRY(Run(select, [&](Prepared& prepared) -> Result<std::int64_t> {
    const std::filesystem::path lines = NewScratchFile();
    TARN_TRY(prepared.worker->Export(
        fmt::format("SELECT {} FROM ({})", RowJsonSql(select.columns), prepared.sql), lines,
        kMaxResultBytes));
    rows.reset();  // An earlier attempt's, which has the same file.
    std::error_code error;
    std::filesystem::rename(lines, file, error);
    if (error) return Fail(ErrorCode::kIo, "Cannot keep {}: {}", file.string(), error.message());
    rows = TARN_TRY(OpenResultFile(file, select.columns));
    return rows->count();
  }));
  return rows;
}

Result<Workspace::Kept> Workspace::Keep(const Select& select) {
  // Parquet's intervals have neither microseconds nor signs.
  std::vector<std::string> stored;
  stored.reserve(select.columns.size());
  for (const bigquery::Column& column : select.columns) {
    stored.push_back(
        fmt::format("c{0}::{1} AS c{0}", stored.size(), RelationType(column, "VARCHAR")));
  }
  Source source{.columns = select.columns};
  const std::int64_t rows = TARN_TRY(Run(select, [&](Prepared& prepared) -> Result<std::int64_t> {
    source.kept = NewScratchFile();
    const Cells copied = TARN_TRY(prepared.worker->Run(
        fmt::format("COPY (SELECT {} FROM ({})) TO {} (FORMAT parquet, RETURN_FILES)",
                    fmt::join(stored, ", "), prepared.sql, SqlString(source.kept.native()))));
    return ParseInteger<std::int64_t>(copied.at(0).at(0).value_or("")).value_or(0);
  }));
  sources_.push_back(std::move(source));
  return Kept{.source = static_cast<SourceId>(sources_.size() - 1), .rows = rows};
}

Result<Workspace::Tasks> Workspace::Plan(const Select& select) {
  Tasks tasks;
  for (const Scan& scan : select.scans) {
    const Source* source = TARN_TRY(Find(scan.source));
    tasks.push_back(TARN_TRY(PlanScan(parts_, *source, scan)));
    bytes_planned_ +=
        std::min(StoredBytes(*source, scan, tasks.back()), INT64_MAX - bytes_planned_);
  }
  if (byte_limit_ && bytes_planned_ > *byte_limit_) {
    return Fail(ErrorCode::kTooLarge,
                "Query exceeded limit for bytes billed: {}. {} or higher required.", *byte_limit_,
                bytes_planned_);
  }
  return tasks;
}

Result<Prepared> Workspace::Bind(const Select& select, Tasks tasks, std::string_view condition) {
  Prepared prepared{.tasks = std::move(tasks)};
  prepared.worker = TARN_TRY(parts_.engine.Start(lease_));
  LocalFiles files(*this);
  for (const auto& [scan, planned] : std::views::zip(select.scans, prepared.tasks)) {
    TARN_TRY(AddScanFiles(*this, *TARN_TRY(Find(scan.source)), planned, files));
  }
  prepared.files = TARN_TRY(files.OpenIn(*prepared.worker));
  prepared.sql = TARN_TRY(CheckedSql(*prepared.worker, select));
  std::string views;  // In one request, since each wakes three processes.
  for (const auto& [index, scan] : std::views::enumerate(select.scans)) {
    const Source* source = TARN_TRY(Find(scan.source));
    std::string sql = TARN_TRY(RelationSql(*this, *source, scan, prepared.tasks[index], files));
    if (!condition.empty()) sql = fmt::format("SELECT * FROM ({}) WHERE {}", sql, condition);
    views += fmt::format("CREATE VIEW {} AS {};", RelationName(index), sql);
  }
  if (!views.empty()) TARN_TRY(prepared.worker->Run(views));
  return prepared;
}

Result<std::int64_t> Workspace::Run(const Select& select, const Consumer& consume) {
  Tasks tasks = TARN_TRY(Plan(select));
  if (select.scans.size() == 1) {
    const Source* source = TARN_TRY(Find(select.scans.front().source));
    const std::optional<Top>& top = select.scans.front().top;
    if (top && source->entry && source->part == Part::kRows) {
      for (const TopAttempt& attempt : TopAttempts(*source, *top, tasks.front())) {
        Prepared prepared = TARN_TRY(Bind(select, {attempt.tasks}, attempt.condition));
        const std::int64_t rows = TARN_TRY(consume(prepared));
        if (rows >= top->rows) return rows;
      }
    }
  }
  Prepared prepared = TARN_TRY(Bind(select, std::move(tasks)));
  return consume(prepared);
}

}  // namespace tarn::query
