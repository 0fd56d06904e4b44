#include <algorithm>
#include <map>
#include <ranges>

#include "base/on_exit.h"
#include "base/uuid.h"
#include "maintenance/job.h"
#include "maintenance/survey.h"
#include "query/writing/rewrite.h"
#include "snapshots/edit.h"
#include "snapshots/writers.h"

namespace tarn::maintenance {
namespace {

// Each commit keeps its work, whatever becomes of the rest.
constexpr std::size_t kMaxBinsPerCommit = 200;
constexpr std::int64_t kMaxBytesPerCommit = 1024 * kMiB;

constexpr int kMaxCompactionRounds = 3;

// The leading bins that go into one commit.
std::span<const Bin> NextBatch(std::span<const Bin> bins) {
  std::size_t count = 0;
  std::size_t files = 0;
  std::int64_t bytes = 0;
  for (const Bin& bin : bins | std::views::take(kMaxBinsPerCommit)) {
    files += bin.tasks.size();
    bytes += bin.bytes;
    const bool fits = files <= kMaxFilesPerCommit && bytes <= kMaxBytesPerCommit;
    if (count > 0 && (!fits || bin.spec != bins.front().spec)) break;
    ++count;
  }
  return bins.first(count);
}

// Carries out what one survey found.
class Compaction {
 public:
  Compaction(const Job& job, catalog::EntryPtr base, const Survey& survey)
      : job_(job), base_(std::move(base)), survey_(survey) {
    for (const scan::LiveFile& each : survey.deletes) uses_[scan::NameOfDelete(each.file())] = 0;
    for (const scan::FileTask& task : survey.tasks) Use(uses_, task, 1);
  }

  void Announce() const {
    Uses uses = uses_;
    for (const Bin& bin : survey_.bins) {
      job_.progress.Add("planned-files", std::ssize(bin.tasks));
      job_.progress.Add("planned-bytes", bin.bytes);
      for (const scan::FileTask& task : bin.tasks) Use(uses, task, -1);
    }
    job_.progress.Add("planned-new-files", std::ssize(survey_.bins));
    job_.progress.Add("planned-delete-files", std::ranges::count(std::views::values(uses), 0));
    job_.progress.Add("planned-manifests", survey_.mergeable_manifests);
    if (const auto count = std::ranges::count_if(survey_.tasks, std::not_fn(CanRewrite))) {
      job_.progress.Note(fmt::format(
          "{} files stay because they are not plain Parquet; Spark can rewrite them", count));
    }
  }

  // A batch that conflicts does not hold up the rest, but its conflict is the outcome.
  Status Run() {
    Status outcome;
    std::span<const Bin> rest = survey_.bins;
    do {
      const std::span<const Bin> batch = NextBatch(rest);
      rest = rest.subspan(batch.size());
      TARN_TRY(job_.progress.Proceed());
      const Status landed = Land(batch, /*is_last=*/rest.empty());
      if (!FailedWith(landed, ErrorCode::kCommitConflict)) TARN_TRY(landed);
      if (!landed) outcome = landed;
    } while (!rest.empty());
    return outcome;
  }

 private:
  using Uses = std::map<scan::DeleteName, std::int64_t>;

  static void Use(Uses& uses, const scan::FileTask& task, int change) {
    for (const scan::LiveFile& each : task.deletes) uses[scan::NameOfDelete(each.file())] += change;
  }

  Status Land(std::span<const Bin> batch, bool is_last) {
    snapshots::Edit edit{.base = base_,
                         .notes = {{std::string(snapshots::kUpkeepMark), "compact"}}};
    edit.check = [this](const catalog::Entry& current) { return job_.RequireSameTable(current); };
    auto& compaction = edit.compaction.emplace(snapshots::Edit::Compaction{});
    compaction.merge_manifests = is_last;
    snapshots::NewFiles files(job_.parts.backend().files, job_.call.catalog);
    Uses uses = uses_;
    if (!batch.empty()) {
      compaction.spec = batch.front().spec;
      edit.added = TARN_TRY(Rewrite(batch, files));
      for (const Bin& bin : batch) edit.removed.append_range(bin.tasks);
      for (const scan::FileTask& task : edit.removed) Use(uses, task, -1);
    }
    for (const scan::LiveFile& each : survey_.deletes) {
      if (uses[scan::NameOfDelete(each.file())] == 0) compaction.obsolete.push_back(each);
    }

    TARN_TRY(job_.progress.Proceed());
    const snapshots::Editor editor(job_.parts.backend(), job_.parts.metastore,
                                   job_.parts.query.planner);
    const snapshots::Tally removed = TARN_TRY(editor.Land(job_.call, job_.name, edit, files));
    uses_ = std::move(uses);
    job_.progress.Add("rewritten-files", removed.data_files);
    job_.progress.Add("removed-delete-files", removed.delete_files);
    job_.progress.Add("new-files", std::ssize(edit.added));
    for (const Bin& bin : batch) job_.progress.Add("rewritten-bytes", bin.bytes);
    if (is_last) job_.progress.Add("merged-manifests", survey_.mergeable_manifests);
    return {};
  }

  Result<std::vector<iceberg::DataFile>> Rewrite(std::span<const Bin> batch,
                                                 snapshots::NewFiles& files) const {
    const std::filesystem::path scratch = job_.parts.scratch / NewUuid();
    std::error_code error;
    const OnExit tidy([&] { std::filesystem::remove_all(scratch, error); });
    std::filesystem::create_directories(scratch, error);
    if (error) return Fail(ErrorCode::kIo, "Cannot make {}: {}", scratch.string(), error.message());

    query::Workspace workspace(job_.parts.query, {.scratch = scratch, .stop = job_.stop});
    const query::SourceId source = TARN_TRY(workspace.Open(job_.call, job_.name, base_));
    const auto groups = batch | std::views::transform(&Bin::tasks) | std::ranges::to<std::vector>();
    return query::RewriteFiles(workspace, source, groups, files);
  }

  const Job& job_;
  const catalog::EntryPtr base_;
  const Survey& survey_;
  Uses uses_;  // To how many of the data files that are left each delete file applies.
};

}  // namespace

Status Compact(const Job& job) {
  // DuckDB opens during the survey. A policy's survey often finds nothing to do.
  if (job.rules.thorough && !job.dry_run) TARN_TRY(job.parts.query.engine.Prepare());
  for (int round = 1;; ++round) {
    const catalog::EntryPtr base = TARN_TRY(job.Load());
    const Survey survey = TARN_TRY(
        SurveyTable(job.parts.backend(), job.parts.query.planner, job.call, *base, job.rules));
    Compaction compaction(job, base, survey);
    if (round == 1) compaction.Announce();
    if (job.dry_run || !survey.WantsCompaction(job.rules)) return {};

    Status outcome = compaction.Run();
    // A policy comes round again by itself.
    if (!FailedWith(outcome, ErrorCode::kCommitConflict) || !job.rules.thorough ||
        round == kMaxCompactionRounds) {
      return outcome;
    }
    job.progress.Note("Planned again: " + outcome.error().message);
  }
}

}  // namespace tarn::maintenance
