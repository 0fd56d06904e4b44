#include "simulation.h"

#include <thread>

#include "support/matchers.h"
#include "support/threads.h"

namespace tarn::simulation {
namespace {

constexpr int kAttempts = 3;

}  // namespace

Simulation::Simulation(const Options& options)
    : dice_(options.seed),
      plan_(options.faults),
      cache_bytes_(dice_.OneIn(4) ? 0 : kMiB),
      faults_(options.faults, dice_.Fork(), trace_),
      interception_(disk_, faults_, dice_.Fork(), options.ignored),
      engine_(lake_, clock_, folder_.path() / "warehouse" / "lake") {
  std::filesystem::create_directory(folder_.path() / kPrivateFolder);
  disk_.Synced(folder_.path());
}

Simulation::~Simulation() { faults_.Die(Fault::kKill); }

void Simulation::Begin() {
  faults_.Without([&] {
    Recover();
    Must(server_->metastore().namespaces().Create(server_->NewCall(), NameOf("").space, {}));
  });
}

void Simulation::Send(Request request) {
  if (dice_.OneIn(2)) request.key = request.words;
  const bool recognised = request.unique || request.key;
  bool doubt = false;
  Answer answer = Answer::kUnknown;
  for (int attempt = 1; attempt <= kAttempts; ++attempt) {
    clock_.Advance(std::chrono::milliseconds(1));
    const Status status = request.send(server_->metastore(), CallFor(request));
    answer = Hear(request, status, plan_.one_in != 0 && dice_.OneIn(8));
    // The model cannot yet say what a restarted server should have.
    if (faults_.death()) Recover();
    if (answer == Answer::kSuccess || answer == Answer::kRefusal) break;
    doubt = doubt || answer == Answer::kUnknown;
    if (dice_.OneIn(6)) break;
  }
  // Any other refusal may be of a second copy, and so says nothing about the first.
  const bool settled = answer == Answer::kSuccess || (answer == Answer::kRefusal && recognised);
  Judge(request, doubt && !settled ? Answer::kUnknown : answer);
  if (settled && (request.key || (request.unique && answer == Answer::kSuccess))) {
    repeatable_.emplace_back(std::move(request), answer);
  }
}

void Simulation::SendTogether(const std::string& table, const std::vector<Request>& requests) {
  catalog::Metastore& metastore = server_->metastore();
  const catalog::Call call = server_->NewCall();
  std::vector<Status> statuses(requests.size());
  std::vector<std::jthread> threads;
  {
    const auto gate = metastore.entries().Lock(call, NameOf(table));
    for (std::size_t i = 0; i < requests.size(); ++i) {
      threads.emplace_back(
          [&, i] { statuses[i] = requests[i].send(metastore, CallFor(requests[i])); });
      Await([&] {
        return metastore.committer().Pending(call, catalog::EntryKind::kTable, NameOf(table)) > i;
      });
    }
  }
  threads.clear();
  for (std::size_t i = 0; i < requests.size(); ++i) {
    Judge(requests[i], Hear(requests[i], statuses[i], /*lost=*/false));
  }
  if (faults_.death()) Restart(faults_.death());
}

void Simulation::DeliverLateCopy() {
  if (repeatable_.empty()) return;
  const auto [request, first] = dice_.Pick(repeatable_);
  const Answer answer = Hear(request, request.send(server_->metastore(), CallFor(request)), false);
  if (answer != first && (answer == Answer::kSuccess || answer == Answer::kRefusal)) {
    throw Violation("A late copy got another answer than the first");
  }
  if (faults_.death()) Restart(faults_.death());
}

std::optional<Sight> Simulation::Load(const std::string& table) {
  const auto entry = server_->metastore().entries().Load(server_->NewCall(),
                                                         catalog::EntryKind::kTable, NameOf(table));
  if (faults_.death()) {
    Restart(faults_.death());
    return std::nullopt;
  }
  if (!entry) return std::nullopt;
  loaded_[table] = *entry;
  return Stale(table);
}

std::optional<Sight> Simulation::Stale(const std::string& table) const {
  if (!loaded_.contains(table)) return std::nullopt;
  return Sight{.name = table, .entry = loaded_.at(table)};
}

void Simulation::CutPowerAfterAFault() {
  if (std::exchange(followed_up_, faults_.injected()) != faults_.injected()) {
    Restart(Fault::kPowerCut);
  }
}

void Simulation::Check() { model_.Seen(Look()); }

void Simulation::Restart(std::optional<Fault> cause) {
  if (cause) faults_.Die(*cause);
  Recover();
  model_.SeenAfterRecovery(Look());
}

catalog::Call Simulation::CallFor(const Request& request) const {
  catalog::Call call = server_->NewCall();
  call.fingerprint = request.words;
  call.idempotency_key = request.key;
  return call;
}

Simulation::Answer Simulation::Hear(const Request& request, const Status& status, bool lost) {
  constexpr auto kWords =
      std::to_array<std::string_view>({"acknowledged", "refused", "failed", "unknown"});
  Answer answer = Answer::kUnknown;
  if (status) {
    answer = Answer::kSuccess;
  } else if (IsRefusal(status.error().code)) {
    answer = Answer::kRefusal;
  } else if (FailedWith(status, ErrorCode::kIo) || FailedWith(status, ErrorCode::kOverloaded)) {
    answer = Answer::kNoChange;
  }
  lost = lost || faults_.death();
  trace_.push_back(fmt::format("{}{}: {}{}", request.words, request.key ? ", with a key" : "",
                               kWords.at(std::to_underlying(answer)), lost ? ", unheard" : ""));
  return lost ? Answer::kUnknown : answer;
}

void Simulation::Judge(const Request& request, Answer answer) {
  if (answer == Answer::kSuccess) model_.Acknowledged(request.effect);
  if (answer == Answer::kUnknown) model_.InDoubt(request.effect);
  if (answer != Answer::kRefusal) return;
  if (!request.fragile) model_.Refused(request.effect);
  for (const std::string& file : request.files) lake_.Delete(file);
}

void Simulation::CutPower() {
  Dice dice(dice_.Below(UINT32_MAX) + faults_.calls());
  // A lone fault has one chance to show, and does so best if all that was not synced is lost.
  const bool all_lost = plan_.at_call && plan_.fault != Fault::kPowerCut;
  const int percent_kept = all_lost ? 0 : dice.Pick(std::array{0, 0, 50, 95});
  disk_.CutPower(dice, percent_kept);
}

// A start may meet faults too, but one that meets none must succeed.
void Simulation::Recover() {
  while (true) {
    server_.reset();
    if (faults_.death() == Fault::kPowerCut) CutPower();
    trace_.emplace_back(faults_.death() == Fault::kPowerCut ? "start after a power cut" : "start");
    faults_.Revive();
    const auto injected = faults_.injected();
    const Status started =
        server_.emplace(faults_, lake_).Start(folder_.path(), clock_, cache_bytes_);
    if (started && !faults_.death()) return;
    if (!started && faults_.injected() == injected) {
      throw Violation("The server cannot start: " + started.error().message);
    }
  }
}

World Simulation::Look() {
  World world;
  faults_.Without([&] {
    catalog::Metastore& metastore = server_->metastore();
    const catalog::Call call = server_->NewCall();
    const auto listing =
        metastore.lister().Entries(call, NameOf("").space, catalog::EntryKind::kTable, {});
    if (!listing) throw Violation("The tables cannot be listed: " + listing.error().message);
    for (const std::string& name : listing->names) {
      const auto entry = metastore.entries().Load(call, catalog::EntryKind::kTable, NameOf(name));
      if (!entry) throw Violation(fmt::format("{} is listed, but cannot be loaded", name));
      engine_.RequireFiles(**entry);
      world[name] = Engine::Read(**entry);
    }
  });
  return world;
}

}  // namespace tarn::simulation
