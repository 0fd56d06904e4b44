#include "query/rows/deletes.h"

#include <algorithm>
#include <fstream>
#include <map>
#include <numeric>
#include <ranges>
#include <set>
#include <utility>

#include <boost/json/serialize.hpp>
#include <fmt/ranges.h>

#include "base/text.h"
#include "iceberg/by_id.h"
#include "query/rows/sql_values.h"

namespace tarn::query {
namespace {

using iceberg::FileContent;

constexpr iceberg::FieldId kDeletedPathId{2147483546};
constexpr iceberg::FieldId kDeletedPositionId{2147483545};

std::int64_t SequenceOf(const scan::LiveFile& file) {
  return file.entry->sequence_number.value_or(0);
}

bool FindIn(std::span<const iceberg::Field> fields, iceberg::FieldId id, FieldPath& path) {
  for (const iceberg::Field& field : fields) {
    path.push_back(&field);
    const auto* nested = std::get_if<iceberg::NestedType>(&field.type);
    if (nested == nullptr ? field.id == id
                          : nested->kind == iceberg::NestedType::Kind::kStruct &&
                                FindIn(nested->fields, id, path)) {
      return true;
    }
    path.pop_back();
  }
  return false;
}

// Distinct delete files, numbered in the order in which they came.
class DeleteFiles {
 public:
  void Add(const scan::LiveFile& file) {
    if (!known_.insert(file.entry.get()).second) return;
    files_.push_back({.live = &file, .number = std::ssize(files_)});
  }

  const std::vector<NumberedFile>& files() const { return files_; }

  std::string SequenceSql() const {
    std::vector<std::int64_t> numbers;
    numbers.reserve(files_.size());
    for (const NumberedFile& file : files_) numbers.push_back(SequenceOf(*file.live));
    return SqlLookUp(numbers, "row_file");
  }

 private:
  std::set<const iceberg::ManifestEntry*> known_;
  std::vector<NumberedFile> files_;
};

// A SELECT of the `task` and the position `gone` of each row that position delete files name.
Result<std::string> PositionsInFiles(const ScanFiles& scan, const DeleteFiles& deletes,
                                     std::string_view targets) {
  using enum iceberg::PrimitiveType::Kind;
  const iceberg::Field path{
      .id = kDeletedPathId, .name = "file_path", .type = iceberg::PrimitiveType{.kind = kString}};
  const iceberg::Field position{
      .id = kDeletedPositionId, .name = "pos", .type = iceberg::PrimitiveType{.kind = kLong}};
  const MappedField names{.fields = {{.id = path.id, .names = {path.name}},
                                     {.id = position.id, .names = {position.name}}}};
  const std::string rows =
      TARN_TRY(FileRows(scan.source.table(), scan.local, &names)
                   .Select(deletes.files(), {.keys = {{"path", {&path}}, {"gone", {&position}}},
                                             .row_ids = true,
                                             .of_deletes = true}));
  return fmt::format(
      "SELECT task, gone FROM (SELECT path, gone, {} AS seq FROM ({})) p JOIN read_json({}, "
      "format = 'newline_delimited', hive_partitioning = false, "
      "columns = {{task: 'BIGINT', path: 'VARCHAR', seq: 'BIGINT'}}) t "
      "ON p.path = t.path AND p.seq >= t.seq",
      deletes.SequenceSql(), rows, SqlString(TARN_TRY(scan.workspace.WriteOwnFile(targets))));
}

// The same for deletion vectors, which only the server can decode. It holds one at a time.
Result<std::string> PositionsInVectors(const ScanFiles& scan,
                                       std::span<const NumberedFile> vectors) {
  const std::filesystem::path path = scan.workspace.NewScratchFile();
  std::ofstream lines(path);
  for (const auto& [vector, task] : vectors) {
    if (scan.workspace.lease().stop.stop_requested()) return Invalid("The query was stopped");
    const std::vector<std::int64_t> positions =
        TARN_TRY(scan.workspace.parts().planner.DeletedPositions(scan.guard, vector->file()));
    for (const std::int64_t position : positions) lines << task << ',' << position << '\n';
  }
  lines.close();
  if (!lines) return Fail(ErrorCode::kIo, "Cannot write {}", path.string());
  return fmt::format(
      "FROM read_csv({}, header = false, auto_detect = false, hive_partitioning = false, "
      "columns = {{task: 'BIGINT', gone: 'BIGINT'}})",
      SqlString(path.native()));
}

Status AddPositionDeletes(const ScanFiles& scan, Deletions& deletions) {
  std::vector<NumberedFile> vectors;  // Each numbered as its task.
  DeleteFiles files;
  std::string targets;  // The data files that those apply to.
  for (const auto& [index, task] : std::views::enumerate(scan.tasks)) {
    const auto vector =
        std::ranges::find_if(task.deletes, scan::IsDeletionVector, &scan::LiveFile::file);
    if (vector != task.deletes.end()) {
      vectors.push_back({.live = &*vector, .number = index});
      continue;  // A vector replaces all position delete files.
    }
    bool is_target = false;
    for (const scan::LiveFile& file : task.deletes) {
      if (file.file().content != FileContent::kPositionDeletes) continue;
      files.Add(file);
      is_target = true;
    }
    if (!is_target) continue;
    targets += boost::json::serialize(boost::json::object{
        {"task", index}, {"path", task.data.file().path}, {"seq", SequenceOf(task.data)}});
    targets += '\n';
  }
  std::vector<std::string> selects;
  if (!targets.empty()) selects.push_back(TARN_TRY(PositionsInFiles(scan, files, targets)));
  if (!vectors.empty()) selects.push_back(TARN_TRY(PositionsInVectors(scan, vectors)));
  if (selects.empty()) return {};
  deletions.joins += fmt::format(
      " LEFT JOIN ({}) g ON g.task = d.row_file AND g.gone = d.row_position", UnionAll(selects));
  deletions.conditions.emplace_back("g.task IS NULL");
  return {};
}

// Tasks that share a delete file of a partition are in that partition. Grouping them so spares us
// comparing partition values, whose types may have been promoted.
class Partitions {
 public:
  explicit Partitions(std::size_t tasks) : leaders_(tasks) { std::ranges::iota(leaders_, 0); }

  std::int64_t Of(std::int64_t task) {
    while (leaders_[task] != task) task = leaders_[task] = leaders_[leaders_[task]];
    return task;
  }
  void Join(std::int64_t task, std::int64_t other) { leaders_[Of(task)] = Of(other); }

 private:
  std::vector<std::int64_t> leaders_;
};

// Equality delete files that compare the same fields, and are all global or all not.
struct EqualityGroup {
  DeleteFiles files;
  std::vector<std::int64_t> some_task;  // For each file, one to which it applies.
};

bool IsGlobal(const iceberg::TableMetadata& table, const scan::LiveFile& file) {
  const auto* spec = iceberg::FindById(table.specs, file.spec_id);
  return spec == nullptr || std::ranges::all_of(spec->fields, [](const auto& field) {
           return field.transform.kind == iceberg::Transform::Kind::kVoid;
         });
}

// Joins `d` to the newest delete of each key.
Status AddEqualityGroup(const ScanFiles& scan, const EqualityGroup& group,
                        const std::vector<std::int64_t>& partitions, Deletions& deletions) {
  const scan::LiveFile& first = *group.files.files().front().live;
  if (first.file().equality_ids.empty()) {
    return Invalid("The delete file {} names no columns", Printable(first.file().path));
  }
  const std::string name = fmt::format("e{}", deletions.conditions.size());
  FileColumns columns{.row_ids = true, .of_deletes = true};
  std::vector<std::string> equal;
  for (const std::int32_t id : first.file().equality_ids) {
    FieldPath path = FindFieldPath(scan.source, iceberg::FieldId{id});
    if (path.empty()) return Invalid("A delete file compares field {}, which the table lacks", id);
    const std::string key = fmt::format("{}_{}", name, equal.size());
    equal.push_back(fmt::format("{0}.{1} IS NOT DISTINCT FROM d.{1}", name, key));
    columns.keys.emplace_back(key, std::move(path));
  }
  deletions.keys.append_range(columns.keys);

  std::string partition = "0";
  if (!IsGlobal(scan.source.table(), first)) {
    std::vector<std::int64_t> of_files;
    of_files.reserve(group.some_task.size());
    for (const std::int64_t task : group.some_task) of_files.push_back(partitions[task]);
    partition = SqlLookUp(of_files, "row_file");
    equal.push_back(fmt::format("{}.part = {}", name, SqlLookUp(partitions, "d.row_file")));
  }
  const FileRows reader(scan.source.table(), scan.local, scan.mapping);
  deletions.joins += fmt::format(
      " LEFT JOIN (SELECT {}, {} AS part, max({}) AS seq FROM ({}) GROUP BY ALL) {} ON {}",
      fmt::join(columns.keys | std::views::keys, ", "), partition, group.files.SequenceSql(),
      TARN_TRY(reader.Select(group.files.files(), columns)), name, fmt::join(equal, " AND "));

  std::vector<std::int64_t> sequences;
  sequences.reserve(scan.tasks.size());
  for (const scan::FileTask& task : scan.tasks) sequences.push_back(SequenceOf(task.data));
  deletions.conditions.push_back(
      fmt::format("coalesce({}.seq <= {}, true)", name, SqlLookUp(sequences, "d.row_file")));
  return {};
}

Status AddEqualityDeletes(const ScanFiles& scan, Deletions& deletions) {
  std::map<std::pair<std::vector<std::int32_t>, bool>, EqualityGroup> groups;
  Partitions partitions(scan.tasks.size());
  std::map<const iceberg::ManifestEntry*, std::int64_t> first_tasks;
  for (const auto& [index, task] : std::views::enumerate(scan.tasks)) {
    for (const scan::LiveFile& file : task.deletes) {
      if (file.file().content != FileContent::kEqualityDeletes) continue;
      const bool is_global = IsGlobal(scan.source.table(), file);
      const auto [first_task, is_new] = first_tasks.try_emplace(file.entry.get(), index);
      if (!is_global) partitions.Join(index, first_task->second);
      if (!is_new) continue;
      EqualityGroup& group = groups[{file.file().equality_ids, is_global}];
      group.files.Add(file);
      group.some_task.push_back(index);
    }
  }
  std::vector<std::int64_t> of_tasks(scan.tasks.size());
  for (std::int64_t task = 0; task < std::ssize(of_tasks); ++task) {
    of_tasks[task] = partitions.Of(task);
  }
  for (const EqualityGroup& group : groups | std::views::values) {
    TARN_TRY(AddEqualityGroup(scan, group, of_tasks, deletions));
  }
  return {};
}

}  // namespace

Result<Deletions> DeletionsOf(const ScanFiles& scan) {
  Deletions deletions;
  TARN_TRY(AddPositionDeletes(scan, deletions));
  TARN_TRY(AddEqualityDeletes(scan, deletions));
  return deletions;
}

FieldPath FindFieldPath(const Source& source, iceberg::FieldId id) {
  FieldPath path;
  if (FindIn(iceberg::CurrentSchema(source.table()).fields, id, path)) return path;
  for (const auto& schema : source.table().schemas | std::views::reverse) {
    if (FindIn(schema->fields, id, path)) break;
  }
  return path;
}

}  // namespace tarn::query
