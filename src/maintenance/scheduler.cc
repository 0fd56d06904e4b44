#include "maintenance/scheduler.h"

#include <algorithm>
#include <condition_variable>

#include "base/log.h"
#include "catalog/deleter.h"
#include "maintenance/health.h"
#include "store/namespaces.h"

namespace tarn::maintenance {
namespace {

using std::chrono::steady_clock;

constexpr std::chrono::seconds kTick{1};
constexpr std::int64_t kTablesPerTick = 1000;
constexpr int kRestPerWork = 3;

// Snapshots grow old by themselves, so a table that has not changed is looked at too.
constexpr std::int64_t kIntervalsBetweenIdleLooks = 6;
constexpr std::chrono::days kBetweenCleanings{1};

// A table that always has commits queued must be looked after all the same.
constexpr std::chrono::milliseconds kGiveWayStep{10};
constexpr int kMaxGiveWaySteps = 100;

void Rest(steady_clock::duration time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
}

Result<bool> IsAnyUpkeepOn(store::Transaction& tx) {
  return TARN_TRY(store::HasEnabledUpkeepPolicies(tx)) ? true : store::HasManagedTables(tx);
}

}  // namespace

Scheduler::Scheduler(const Parts& parts, const Policies& policies, Runs& runs)
    : parts_(parts),
      policies_(policies),
      runs_(runs),
      task_(kTick, [this](const std::stop_token& stop) {
        if (const Status done = Tick(stop); !done) {
          LogWarning("upkeep pauses: {}", done.error().message);
          Rest(std::chrono::seconds(10), stop);
        }
      }) {}

Status Scheduler::Tick(const std::stop_token& stop) {
  store::Store& store = parts_.backend().store;
  if (!TARN_TRY(store.Read(IsAnyUpkeepOn))) {
    lease_.reset();
    looks_.clear();
    return {};
  }
  if (lease_ && !lease_->IsHeld()) lease_.reset();
  if (!lease_) lease_ = TARN_TRY(store.peers().TryLease("upkeep"));
  if (!lease_) return {};

  TARN_TRY(parts_.catch_up());
  const auto next = [this](store::Transaction& tx) { return NextCandidates(tx); };
  for (const Candidate& candidate : TARN_TRY(store.Read(next))) {
    if (stop.stop_requested() || !lease_->IsHeld()) break;
    const auto start = steady_clock::now();
    looks_[candidate.table.entry.id] = {candidate.table.entry.version,
                                        parts_.backend().clock.Now()};
    if (const Status looked = Look(candidate, stop); !looked) {
      LogWarning("upkeep passes over {}: {}", Display(candidate.name), looked.error().message);
    }
    Rest(kRestPerWork * (steady_clock::now() - start), stop);
  }
  return {};
}

// Those that are due among the next tables in order of id.
Result<std::vector<Scheduler::Candidate>> Scheduler::NextCandidates(store::Transaction& tx) {
  const auto tables = TARN_TRY(store::TablesAfter(tx, after_, kTablesPerTick));
  const bool is_last = std::ssize(tables) < kTablesPerTick;
  const auto end = is_last ? looks_.end() : looks_.upper_bound(tables.back().entry.id);
  for (auto look = looks_.upper_bound(after_); look != end;) {
    const bool exists = std::ranges::binary_search(tables, look->first, {},
                                                   [](const auto& each) { return each.entry.id; });
    look = exists ? std::next(look) : looks_.erase(look);
  }
  after_ = is_last ? store::EntryId{} : tables.back().entry.id;

  std::map<store::NamespaceId, Policy> inherited;
  std::vector<Candidate> candidates;
  for (const store::TableStanding& table : tables) {
    const catalog::CatalogPtr catalog =
        parts_.backend().registry.Find(table.catalog).value_or(nullptr);
    if (!catalog) continue;
    const store::NamespaceId space = table.entry.namespace_id;
    if (!inherited.contains(space)) {
      access::Scope scope{.project = catalog->project};
      scope.namespaces = TARN_TRY(store::NamespaceAncestry(tx, space));
      inherited[space] = TARN_TRY(NearestPolicy(tx, scope)).policy;
    }
    const auto own = TARN_TRY(store::FindUpkeepPolicy(tx, {.entry = table.entry.id}));
    const Policy& policy = own ? *own : inherited[space];
    if (!policy.enabled && (own || !table.managed)) continue;
    if (!IsDue(table.entry, TARN_TRY(Rules().With(policy.settings)).interval)) continue;

    catalog::EntryName name{.name = table.entry.name};
    name.space = TARN_TRY(store::NamespaceLevels(tx, space));
    const catalog::Call call{
        .catalog = catalog, .caller = access::Principal::Administrator(), .own_files_only = true};
    candidates.push_back({table, call, std::move(name)});
  }
  return candidates;
}

bool Scheduler::IsDue(const store::EntryRecord& table, Duration interval) const {
  const auto look = looks_.find(table.id);
  if (look == looks_.end()) return true;
  const std::int64_t intervals = (parts_.backend().clock.Now() - look->second.at) / interval;
  const bool changed = look->second.version != table.version;
  return intervals < 0 || intervals >= (changed ? 1 : kIntervalsBetweenIdleLooks);
}

Status Scheduler::Look(const Candidate& candidate, const std::stop_token& stop) {
  const auto& [table, call, name] = candidate;
  TARN_TRY(parts_.catch_up());
  const catalog::EntryPtr entry =
      TARN_TRY(parts_.metastore.entries().Load(call, catalog::EntryKind::kTable, name));
  if (table.managed && !catalog::AsksForUpkeep(entry->metadata)) {
    TARN_TRY(parts_.backend().store.Write(
        [&](store::Transaction& tx) { return store::UnmarkManaged(tx, entry->record); }));
  }
  const Policy policy = TARN_TRY(policies_.Of(*entry)).policy;
  if (!policy.enabled) return {};
  const Rules rules = TARN_TRY(RulesOf(policy, *entry));

  std::vector<Advice> tasks = TARN_TRY(Examine(parts_, call, *entry, rules)).advice;
  if (TARN_TRY(WantsCleaning(candidate, *entry, rules))) tasks.push_back({.task = "clean"});
  for (const Advice& advice : tasks) {
    GiveWay(candidate, stop);
    if (stop.stop_requested()) break;
    TARN_TRY(runs_.RunNow(call, name, entry->record.id, advice.task, rules, stop));
  }
  return {};
}

Result<bool> Scheduler::WantsCleaning(const Candidate& candidate, const catalog::Entry& entry,
                                      const Rules& rules) const {
  const Timestamp now = parts_.backend().clock.Now();
  if (!catalog::AllowsDeletion(entry.metadata) || now - entry.record.created < rules.orphan_age) {
    return false;
  }
  const std::vector<Run> runs = TARN_TRY(runs_.History(candidate.call, candidate.name));
  return std::ranges::none_of(runs, [&](const Run& run) {
    return run.task == "clean" && !run.dry_run && now - run.started < kBetweenCleanings;
  });
}

void Scheduler::GiveWay(const Candidate& candidate, const std::stop_token& stop) const {
  const catalog::Committer& committer = parts_.metastore.committer();
  for (int step = 0; step < kMaxGiveWaySteps; ++step) {
    if (committer.Pending(candidate.call, catalog::EntryKind::kTable, candidate.name) == 0) return;
    Rest(kGiveWayStep, stop);
  }
}

}  // namespace tarn::maintenance
