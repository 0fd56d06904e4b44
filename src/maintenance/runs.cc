#include "maintenance/runs.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "base/on_exit.h"
#include "base/text.h"
#include "snapshots/new_files.h"
#include "store/changes.h"

namespace tarn::maintenance {
namespace {

constexpr std::chrono::milliseconds kBetweenTriesOfLease{250};

using Task = Status (*)(const Job&);

Result<Task> TaskNamed(std::string_view name) {
  if (name == "compact") return Compact;
  if (name == "expire") return Expire;
  if (name == "clean") return Clean;
  return Invalid("The task must be compact, expire or clean, not '{}'", Printable(name));
}

Status AuditRun(store::Transaction& tx, Timestamp now, const catalog::Call& call,
                const catalog::EntryName& name, const std::string& verb, std::string detail) {
  return store::AppendChange(tx, {.at = now,
                                  .principal = call.caller.email,
                                  .project = call.catalog->project,
                                  .action = "upkeep." + verb,
                                  .resource = call.catalog->Prefix() + "/" + Display(name),
                                  .detail = std::move(detail)});
}

}  // namespace

Runs::~Runs() {
  std::unique_lock lock(mutex_);
  for (std::stop_source& stop : std::views::values(live_)) stop.request_stop();
  lock.unlock();
  for (Thread& each : threads_) {
    if (each.thread.joinable()) each.thread.join();
  }
}

Result<Run> Runs::Start(const catalog::Call& call, const catalog::EntryName& name,
                        const RunRequest& request) {
  const catalog::EntryPtr entry =
      TARN_TRY(parts_.metastore.entries().Load(call, catalog::EntryKind::kTable, name));
  TARN_TRY(
      snapshots::RequireRightToWrite(parts_.backend(), call, name, entry->metadata, entry.get()));
  TARN_TRY(parts_.query.planner.RequireRightToScan(call, *entry));
  TARN_TRY(TaskNamed(request.task));
  const Rules usual = TARN_TRY(RulesOf(TARN_TRY(policies_.Of(*entry)).policy, *entry));
  Rules rules = TARN_TRY(usual.Thorough().With(request.settings));
  rules.no_writers = request.no_writers;
  if (rules.orphan_age < kLeastSafeOrphanAge && !request.no_writers && !request.dry_run) {
    return Invalid(
        "A file less than a day old may belong to a commit that is still to come. If nothing is "
        "writing to the table, say so with --no-writers");
  }
  Order order{.call = call,
              .name = name,
              .rules = rules,
              .run = {.table = entry->record.id,
                      .task = request.task,
                      .principal = call.caller.email,
                      .dry_run = request.dry_run}};

  std::unique_lock lock(mutex_);
  std::erase_if(threads_, [](const Thread& each) { return each.done; });
  if (threads_.size() >= kMaxRequestedRuns) {
    return Fail(ErrorCode::kOverloaded, "{} runs of upkeep are under way", kMaxRequestedRuns);
  }
  Thread& slot = threads_.emplace_back();
  lock.unlock();
  const Status recorded = Record(order);
  lock.lock();
  slot.done = !recorded;
  TARN_TRY(recorded);
  slot.thread = std::jthread([this, order, &slot] {
    Carry(order);
    const std::scoped_lock ending(mutex_);
    slot.done = true;
  });
  return order.run;
}

Status Runs::RunNow(const catalog::Call& call, const catalog::EntryName& name, store::EntryId table,
                    std::string_view task, const Rules& rules, const std::stop_token& stop) {
  Order order{.call = call,
              .name = name,
              .rules = rules,
              .run = {.table = table, .task = std::string(task)}};
  TARN_TRY(Record(order));
  const std::stop_callback forward(stop, [&] { order.stop.request_stop(); });
  Carry(order);
  return {};
}

Result<std::vector<Run>> Runs::History(const catalog::Call& call, const catalog::EntryName& name,
                                       std::optional<std::int64_t> id) {
  // Asked before and after, since a run may end or begin in between.
  std::set<std::int64_t> live = LiveIds();
  store::Store& store = parts_.backend().store;
  auto runs = TARN_TRY(store.Read([&](store::Transaction& tx) -> Result<std::vector<Run>> {
    const catalog::FoundEntry found =
        TARN_TRY(catalog::Resolver(parts_.backend(), tx, call)
                     .Entry(catalog::EntryKind::kTable, name, access::kTablesGet));
    if (!id) return store::ListUpkeepRuns(tx, found.record.id);
    auto run = TARN_TRY(store::FindUpkeepRun(tx, found.record.id, *id));
    if (!run) return Fail(ErrorCode::kNotFound, "{} has no run {}", Display(name), *id);
    return std::vector{*std::move(run)};
  }));
  live.merge(LiveIds());
  const std::string self = store.peers().self();
  for (Run& run : runs) {
    if (run.ended || live.contains(run.id) || (run.server != self && run.server_runs)) continue;
    run.ended = run.started;
    run.error = "Its server stopped; what it had committed stays, and it can be run again";
  }
  return runs;
}

Status Runs::Cancel(const catalog::Call& call, const catalog::EntryName& name, std::int64_t id) {
  TARN_TRY(parts_.backend().store.Read([&](store::Transaction& tx) {
    return catalog::Resolver(parts_.backend(), tx, call)
        .Entry(catalog::EntryKind::kTable, name, access::kTablesUpdateData);
  }));
  const Run run = TARN_TRY(History(call, name, id)).front();
  if (run.ended) return {};
  const catalog::Backend& backend = parts_.backend();
  std::unique_lock lock(mutex_);
  if (const auto found = live_.find(id); found != live_.end()) {
    found->second.request_stop();
  } else if (run.server != backend.store.peers().self()) {
    return Fail(ErrorCode::kOverloaded, "Run {} is on another replica, which alone can stop it",
                id);
  }
  lock.unlock();
  return backend.store.Write([&](store::Transaction& tx) {
    return AuditRun(tx, backend.clock.Now(), call, name, "cancel", fmt::format("run {}", id));
  });
}

// It is live before it is stored, or a reader in between would take it for one that a crash cut.
Status Runs::Record(Order& order) {
  const catalog::Backend& backend = parts_.backend();
  Run& run = order.run;
  run.server = backend.store.peers().self();
  run.started = backend.clock.Now();
  Status stored = backend.store.Write([&](store::Transaction& tx) -> Status {
    if (!run.dry_run) {
      TARN_TRY(AuditRun(tx, run.started, order.call, order.name, run.task,
                        run.principal.empty() ? "by policy" : ""));
    }
    run.id = TARN_TRY(store::InsertUpkeepRun(tx, run));
    const std::scoped_lock lock(mutex_);
    live_.insert_or_assign(run.id, order.stop);
    return {};
  });
  if (!stored) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(live_, [&](const auto& item) { return item.second == order.stop; });
  }
  return stored;
}

void Runs::Carry(const Order& order) {
  const OnExit forget([&] {
    const std::scoped_lock lock(mutex_);
    live_.erase(order.run.id);
  });
  Recorder recorder(parts_.backend(), order.run, order.stop.get_token());
  try {
    recorder.End(InTurn(order, recorder));
  } catch (const std::exception& failure) {
    recorder.End(Fail(ErrorCode::kInternal, "{}", failure.what()));
  }
}

Status Runs::InTurn(const Order& order, Recorder& recorder) {
  const store::EntryId table = order.run.table;
  const std::stop_token stop = order.stop.get_token();
  std::unique_lock lock(mutex_);
  if (!freed_.wait(lock, stop, [&] { return busy_.insert(table).second; }))
    return recorder.Proceed();
  lock.unlock();
  const OnExit release([&] {
    const std::scoped_lock releasing(mutex_);
    busy_.erase(table);
    freed_.notify_all();
  });

  const std::string name = fmt::format("upkeep {}", std::to_underlying(table));
  std::unique_ptr<store::Lease> lease;
  while (!(lease = TARN_TRY(parts_.backend().store.peers().TryLease(name)))) {
    TARN_TRY(recorder.Proceed());
    std::this_thread::sleep_for(kBetweenTriesOfLease);
  }
  recorder.Hold(std::move(lease));
  return TARN_TRY(TaskNamed(order.run.task))({.parts = parts_,
                                              .call = order.call,
                                              .name = order.name,
                                              .table = table,
                                              .rules = order.rules,
                                              .dry_run = order.run.dry_run,
                                              .stop = stop,
                                              .progress = recorder});
}

std::set<std::int64_t> Runs::LiveIds() {
  const std::scoped_lock lock(mutex_);
  return {std::from_range, std::views::keys(live_)};
}

}  // namespace tarn::maintenance
