#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "base/background_task.h"
#include "store/store.h"

namespace tarn::store::postgres {

struct MembershipOptions {
  std::string home;  // Names the server's machine and data directory, which no other has.
  std::chrono::milliseconds term = std::chrono::seconds(20);  // How long it may be silent.
};

// One server's row in `servers`, which it renews ten times a term, and the leases that hang on that
// row. Only the database's clock says when a term is over. Thread-safe; see Peers for the rest.
class Membership {
 public:
  Membership(Store& store, MembershipOptions options);
  Membership(const Membership&) = delete;
  Membership& operator=(const Membership&) = delete;
  ~Membership();

  // Call it once, before the rest. An earlier run at the same home is known to be over.
  Status Join();

  std::string self() const;
  Result<std::unique_ptr<Lease>> TryLease(const std::string& name);
  Status TakeRole(const std::string& role);
  Result<bool> HasRole(const std::string& role);

 private:
  class HeldLease;
  using Instant = std::chrono::steady_clock::time_point;

  Status Beat();
  Status Renew(Transaction& tx);
  Status DropStrayLeases(Transaction& tx);
  bool IsCurrent(const std::string& id) const;
  void Release(const std::string& name, const std::string& id);

  Store& store_;
  const MembershipOptions options_;
  std::optional<Instant> steady_since_;  // The first of the beats that have succeeded in a row.

  mutable std::mutex mutex_;  // Guards the next three.
  std::string id_;
  Instant safe_until_;
  std::set<std::string> leases_;  // Held or being asked for.

  std::optional<BackgroundTask> heart_;
};

}  // namespace tarn::store::postgres
