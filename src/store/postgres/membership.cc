#include "store/postgres/membership.h"

#include <tuple>
#include <utility>

#include "base/log.h"
#include "base/uuid.h"
#include "store/marks.h"
#include "store/postgres/notices.h"

namespace tarn::store::postgres {
namespace {

using Steady = std::chrono::steady_clock;

constexpr int kBeatsPerTerm = 10;
constexpr std::string_view kNowMillis = "(extract(epoch FROM clock_timestamp()) * 1000)::BIGINT";

// What a server had reserved becomes garbage before any sweeper sees it so, and cannot be claimed
// if the server comes back.
Status ReleaseOrphanedBlobs(Transaction& tx) {
  return tx.Execute(
      "UPDATE loose_blobs SET run = '' WHERE run <> '' AND run NOT IN (SELECT id FROM servers)");
}

std::string MarkOfRole(const std::string& role) { return "role " + role; }

}  // namespace

class Membership::HeldLease final : public Lease {
 public:
  HeldLease(Membership& membership, std::string name)
      : membership_(membership), name_(std::move(name)) {}
  HeldLease(const HeldLease&) = delete;
  HeldLease& operator=(const HeldLease&) = delete;
  ~HeldLease() override { membership_.Release(name_, id_); }

  Result<bool> Take(Transaction& tx) {
    std::string id = membership_.self();
    TARN_TRY(tx.Execute("INSERT INTO leases (name, server) VALUES (?1, ?2) ON CONFLICT DO NOTHING",
                        name_, id));
    const auto holder =
        TARN_TRY(tx.One(FirstText, "SELECT server FROM leases WHERE name = ?1", name_));
    if (holder == id) id_ = std::move(id);
    return !id_.empty();
  }

  bool IsHeld() const override { return membership_.IsCurrent(id_); }

 private:
  Membership& membership_;
  const std::string name_;
  std::string id_;  // Empty until it is taken.
};

Membership::Membership(Store& store, MembershipOptions options)
    : store_(store), options_(std::move(options)) {}

Membership::~Membership() {
  if (!heart_) return;
  heart_.reset();
  std::ignore = store_.Write(
      [&](Transaction& tx) { return tx.Execute("DELETE FROM servers WHERE id = ?1", self()); });
}

Status Membership::Join() {
  TARN_TRY(store_.Write([&](Transaction& tx) {
    return tx.Execute("DELETE FROM servers WHERE home = ?1", options_.home);
  }));
  TARN_TRY(Beat());
  heart_.emplace(options_.term / kBeatsPerTerm, [this](const std::stop_token& /*stop*/) {
    const bool was_steady = steady_since_.has_value();
    const Status beaten = Beat();
    if (!beaten && was_steady) LogWarning("Cannot renew leases: {}", beaten.error().message);
  });
  return {};
}

std::string Membership::self() const {
  const std::scoped_lock lock(mutex_);
  return id_;
}

Result<std::unique_ptr<Lease>> Membership::TryLease(const std::string& name) {
  if (const std::scoped_lock lock(mutex_); !leases_.insert(name).second) return nullptr;
  auto lease = std::make_unique<HeldLease>(*this, name);
  const Result<bool> taken = store_.Write([&](Transaction& tx) { return lease->Take(tx); });
  // Even if its outcome is unknown, none of the work has been done.
  if (!taken) return Fail(ErrorCode::kIo, "{}", taken.error().message);
  return *taken ? std::move(lease) : nullptr;
}

Status Membership::TakeRole(const std::string& role) {
  return store_.Write([&](Transaction& tx) -> Status {
    const std::string holder = TARN_TRY(FindMark(tx, MarkOfRole(role))).value_or(options_.home);
    const std::string is_running =
        fmt::format("SELECT 1 FROM servers WHERE home = ?1 AND expires_ms > {}", kNowMillis);
    if (holder != options_.home && TARN_TRY(tx.Any(is_running, holder))) {
      return Fail(ErrorCode::kAlreadyExists, "Only one replica can run {}, and that at {} does",
                  role, holder);
    }
    return PutMark(tx, MarkOfRole(role), options_.home);
  });
}

Result<bool> Membership::HasRole(const std::string& role) {
  return TARN_TRY(store_.Read([&](Transaction& tx) { return FindMark(tx, MarkOfRole(role)); })) ==
         options_.home;
}

Status Membership::Beat() {
  const Instant start = Steady::now();
  // After an outage every term is over, and the others need time to come back too.
  const bool may_evict = steady_since_ && start - *steady_since_ > options_.term;
  Status written = store_.Write([&](Transaction& tx) -> Status {
    TARN_TRY(Renew(tx));
    if (may_evict) {
      TARN_TRY(tx.Execute(fmt::format("DELETE FROM servers WHERE expires_ms < {}", kNowMillis)));
    }
    TARN_TRY(DropStrayLeases(tx));
    TARN_TRY(ReleaseOrphanedBlobs(tx));
    return PruneNotices(tx);
  });
  steady_since_ = written ? std::optional(steady_since_.value_or(start)) : std::nullopt;
  const std::scoped_lock lock(mutex_);
  if (written) safe_until_ = start + options_.term;
  return written;
}

// A server that was given up comes back as a new one, without its leases.
Status Membership::Renew(Transaction& tx) {
  const std::int64_t term = options_.term.count();
  const std::string extend =
      fmt::format("UPDATE servers SET expires_ms = {} + ?2 WHERE id = ?1", kNowMillis);
  if (TARN_TRY(tx.Count(extend, self(), term)) == 1) return {};
  const std::string id = NewUuid();
  {
    const std::scoped_lock lock(mutex_);
    id_ = id;
  }
  return tx.Execute(
      fmt::format("INSERT INTO servers (id, home, expires_ms) VALUES (?1, ?2, {} + ?3)",
                  kNowMillis),
      id, options_.home, term);
}

// Those whose release failed.
Status Membership::DropStrayLeases(Transaction& tx) {
  for (const std::string& name :
       TARN_TRY(tx.All(FirstText, "SELECT name FROM leases WHERE server = ?1", self()))) {
    if (const std::scoped_lock lock(mutex_); leases_.contains(name)) continue;
    TARN_TRY(tx.Execute("DELETE FROM leases WHERE name = ?1", name));
  }
  return {};
}

bool Membership::IsCurrent(const std::string& id) const {
  const std::scoped_lock lock(mutex_);
  return id == id_ && Steady::now() < safe_until_;
}

void Membership::Release(const std::string& name, const std::string& id) {
  if (!id.empty()) {
    std::ignore = store_.Write([&](Transaction& tx) {
      return tx.Execute("DELETE FROM leases WHERE name = ?1 AND server = ?2", name, id);
    });
  }
  const std::scoped_lock lock(mutex_);
  leases_.erase(name);
}

}  // namespace tarn::store::postgres
