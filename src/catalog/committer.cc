#include "catalog/committer.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/metrics.h"
#include "catalog/locations.h"
#include "catalog/metadata_cleanup.h"
#include "catalog/race.h"

namespace tarn::catalog {
namespace {

const metrics::Gauge kQueuedCommits("tarn_commits_queued",
                                    "Commits that are running or waiting in their tables' queues");
const metrics::Histogram kCommitBatches("tarn_commit_batch_size",
                                        "Commits that take their turn together",
                                        metrics::Histogram::Unit::kItems);

std::string QueueKey(const Call& call, EntryKind kind, const EntryName& name) {
  return call.catalog->KeyOf(name).append(Display(kind));
}

Change ChangeOf(const NamedCommit& change, const Draft& draft, const std::string& file) {
  return {.action = ActionOn(KindOf(change.commit), IsCreate(change.commit) ? "create" : "commit"),
          .name = change.name,
          .detail = file,
          .scope = draft.base() ? std::optional(draft.base()->scope) : std::nullopt,
          .unique = IsUnique(change.commit)};
}

bool IsSameVersion(const Entry& a, const Entry& b) {
  return a.record.id == b.record.id && a.record.version == b.record.version;
}

template <class T>
bool Refused(const Result<T>& result) {
  return !result && IsRefusal(result.error().code);
}

}  // namespace

struct Committer::Job {
  const Call& call;
  const NamedCommit& change;
  bool only_once = false;           // An equal request in the change log is this one, sent before.
  const Entry* built_on = nullptr;  // If set, it can land on no other version.
  Result<bool> changed = false;
  Result<EntryPtr> result = Fail(ErrorCode::kCommitUnknown, "The commit was abandoned");
};

template <class Record>
Result<std::vector<EntryPtr>> Committer::Publish(const Call& call, std::span<Draft> drafts,
                                                 const Record& record) {
  std::vector<Revision> revisions;
  std::vector<std::string> files;
  std::vector<EntryPtr> entries;
  for (Draft& draft : drafts) {
    std::optional<Revision> revision = TARN_TRY(draft.Finish());
    files.push_back(revision ? revision->file : draft.base()->record.metadata_location);
    entries.push_back(revision ? nullptr : draft.base());
    if (revision) revisions.push_back(*std::move(revision));
  }
  const std::vector<EntryPtr> published = TARN_TRY(publisher_.Publish(
      call, std::move(revisions), [&](store::Transaction& tx) { return record(tx, files); }));

  for (std::size_t i = 0, next = 0; i < drafts.size(); ++i) {
    if (entries[i]) continue;
    entries[i] = published[next++];
    DeleteExpiredMetadata(backend_, *call.catalog, *entries[i], drafts[i].expired_files());
  }
  return entries;
}

Result<EntryPtr> Committer::CommitOne(const Call& call, const NamedCommit& change) {
  const auto replay = [&](const std::string& file) {
    return entries_.LoadSince(call, KindOf(change.commit), change.name, file);
  };
  const auto run = [&]() -> Result<EntryPtr> {
    Result<EntryPtr> result =
        IsCreate(change.commit)
            ? Transact(call, std::span(&change, 1)).transform([](auto all) { return all.front(); })
            : Enqueue(call, change);
    if (!Refused(result) || !IsUnique(change.commit)) return result;
    // A copy of a request that has landed succeeds, whatever stood in its way.
    const std::optional<std::string> file = TARN_TRY(journal_.FindLanded(call));
    return file ? replay(*file) : result;
  };
  return journal_.Once(call, run, replay);
}

Result<EntryPtr> Committer::CommitInTurn(const Call& call, const EntryName& name,
                                         const Build& build) {
  const auto guard = entries_.Lock(call, name);
  return UntilSwapped([&](bool& lost) -> Result<EntryPtr> {
    const EntryPtr current = TARN_TRY(entries_.LoadLocked(call, EntryKind::kTable, name));
    iceberg::TableCommit commit = TARN_TRY(build(current));
    const NamedCommit change{.name = name, .commit = std::move(commit)};
    Job job{.call = call, .change = change, .built_on = current.get()};
    RunBatch(std::array{&job});
    lost = FailedWith(job.result, ErrorCode::kCommitConflict) && backend_.store.peers().shared();
    return std::move(job.result);
  });
}

Status Committer::CommitAll(const Call& call, std::span<const NamedCommit> changes) {
  if (changes.empty() || changes.size() > kMaxTablesPerTransaction) {
    return Invalid("A transaction changes from 1 to {} tables, not {}", kMaxTablesPerTransaction,
                   changes.size());
  }
  // Some clients send every commit this way, and should not lose the queue by it.
  if (changes.size() == 1) return CommitOne(call, changes.front()).transform([](const auto&) {});
  return journal_.Once(call, [&]() -> Status {
    const auto result = Transact(call, changes);
    if (result || (Refused(result) && TARN_TRY(journal_.FindLanded(call)))) return {};
    return std::unexpected(result.error());
  });
}

std::size_t Committer::Pending(const Call& call, EntryKind kind, const EntryName& name) const {
  return queues_.Pending(QueueKey(call, kind, name));
}

Result<EntryPtr> Committer::Enqueue(const Call& call, const NamedCommit& change) {
  Job job{.call = call, .change = change, .only_once = IsUnique(change.commit)};
  kQueuedCommits.Add(1);
  const OnExit dequeue([] { kQueuedCommits.Add(-1); });
  queues_.Join(QueueKey(call, KindOf(change.commit), change.name), job,
               [&](std::span<Job* const> jobs) {
                 kCommitBatches.Observe(static_cast<double>(jobs.size()));
                 const auto guard = entries_.Lock(call, change.name);
                 RunBatch(jobs);
               });
  // The snapshots may be there from an earlier copy of this request.
  if (FailedWith(job.changed, ErrorCode::kCommitUnknown)) {
    TARN_TRY(
        backend_.store.Read([&](store::Transaction& tx) { return Journal::RequireNew(tx, call); }));
  }
  return std::move(job.result);
}

void Committer::RunBatch(std::span<Job* const> jobs) {
  const Result<EntryPtr> outcome = UntilSwapped([&](bool& lost) {
    Result<EntryPtr> published = PublishBatch(jobs);
    lost = FailedWith(published, ErrorCode::kCommitConflict);
    return published;
  });
  if (Refused(outcome) && jobs.size() > 1) {
    // Some commit is at fault, or needs checks of its own. It must not take the others with it.
    for (Job* const& job : jobs) RunBatch(std::span(&job, 1));
    return;
  }
  // After a fault, even a refusal may rest on changes that never landed.
  for (Job* job : jobs) {
    job->result = job->changed || !outcome ? outcome : std::unexpected(job->changed.error());
  }
}

Result<EntryPtr> Committer::PublishBatch(std::span<Job* const> jobs) {
  const Job& first = *jobs.front();
  Draft draft = TARN_TRY(Begin(first.call, first.change));
  if (first.built_on != nullptr && !IsSameVersion(*first.built_on, *draft.base())) {
    jobs.front()->changed =
        Fail(ErrorCode::kCommitConflict, "Cannot commit {}: it changed meanwhile",
             Display(first.change.name));
    return draft.base();
  }
  for (Job* job : jobs) job->changed = Apply(draft, job->call, job->change);
  if (draft.moved() && jobs.size() > 1) return Invalid("Each new location is checked on its own");
  if (std::ranges::none_of(jobs, [](const Job* job) { return job->changed.has_value(); })) {
    return draft.base();
  }
  const auto record = [&](store::Transaction& tx, std::span<const std::string> files) -> Status {
    for (const Job* job : jobs) {
      if (!job->changed) continue;
      if (*job->changed && job->only_once) TARN_TRY(Journal::RequireNew(tx, job->call));
      if (*job->changed)
        TARN_TRY(journal_.Log(tx, job->call, ChangeOf(job->change, draft, files[0])));
      TARN_TRY(journal_.KeepReceipt(tx, job->call, files[0]));
    }
    return {};
  };
  return TARN_TRY(Publish(first.call, std::span(&draft, 1), record)).front();
}

Result<std::vector<EntryPtr>> Committer::Transact(const Call& call,
                                                  std::span<const NamedCommit> changes) {
  std::vector<EntryName> names;
  for (const NamedCommit& change : changes) names.push_back(change.name);
  const auto guard = entries_.Lock(call, names);
  return UntilSwapped([&](bool& lost) { return TransactOnce(call, changes, lost); });
}

Result<std::vector<EntryPtr>> Committer::TransactOnce(const Call& call,
                                                      std::span<const NamedCommit> changes,
                                                      bool& lost) {
  const bool only_once = std::ranges::any_of(changes, IsUnique, &NamedCommit::commit);
  const auto require_new = [&](store::Transaction& tx) { return Journal::RequireNew(tx, call); };
  if (only_once) TARN_TRY(backend_.store.Read(require_new));

  std::vector<Draft> drafts;
  std::map<std::string, std::size_t> draft_of;  // A transaction may name a table twice.
  std::vector<std::pair<const NamedCommit*, std::size_t>> applied;
  for (const NamedCommit& change : changes) {
    const auto [slot, first] =
        draft_of.try_emplace(call.catalog->KeyOf(change.name), drafts.size());
    if (first) drafts.push_back(TARN_TRY(Begin(call, change)));
    Draft& draft = drafts[slot->second];
    const bool created = first && !draft.base();

    if (created || TARN_TRY(Apply(draft, call, change))) {
      applied.emplace_back(&change, slot->second);
    }
  }
  const auto record = [&](store::Transaction& tx, std::span<const std::string> files) -> Status {
    if (only_once) TARN_TRY(require_new(tx));
    for (const auto& [change, draft] : applied) {
      TARN_TRY(journal_.Log(tx, call, ChangeOf(*change, drafts[draft], files[draft])));
    }
    return journal_.KeepReceipt(tx, call, files[0]);
  };
  Result<std::vector<EntryPtr>> published = Publish(call, drafts, record);
  lost = FailedWith(published, ErrorCode::kCommitConflict);
  return published;
}

// A commit that creates its table comes back applied.
Result<Draft> Committer::Begin(const Call& call, const NamedCommit& change) {
  Result<EntryPtr> base = entries_.LoadLocked(call, KindOf(change.commit), change.name);
  if (base) return Draft(change.name, *std::move(base));
  if (!IsCreate(change.commit) || !FailedWith(base, ErrorCode::kNoSuchTable)) {
    return std::unexpected(std::move(base).error());
  }
  Place place = TARN_TRY(FindPlace(backend_, call, EntryKind::kTable, change.name));
  Metadata created = TARN_TRY(iceberg::ApplyCreate(std::get<iceberg::TableCommit>(change.commit),
                                                   std::move(place.location), std::move(place.uuid),
                                                   backend_.clock.Now()));
  return Draft(change.name, std::move(created));
}

Result<bool> Committer::Apply(Draft& draft, const Call& call, const NamedCommit& change) const {
  // The creator of a table that is not there yet has been checked already.
  if (draft.base()) {
    for (const access::Permission& permission : PermissionsFor(change.commit)) {
      TARN_TRY(backend_.authorizer.Require(call.caller, permission, draft.base()->scope,
                                           Describe(KindOf(change.commit), change.name)));
    }
  }
  Result<bool> changed = draft.Apply(change.commit, backend_.clock.Now());
  const auto* commit = std::get_if<iceberg::TableCommit>(&change.commit);
  if (!FailedWith(changed, ErrorCode::kCommitConflict) || change.rebaser == nullptr ||
      commit == nullptr || !draft.base()) {
    return changed;
  }
  auto rebased = change.rebaser->Rebase(*draft.base(), draft.current(), *commit);
  return rebased ? draft.Apply(*std::move(rebased), backend_.clock.Now()) : changed;
}

}  // namespace tarn::catalog
