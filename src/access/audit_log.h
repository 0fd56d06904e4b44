#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "access/authorizer.h"
#include "base/background_task.h"
#include "store/changes.h"

namespace tarn::access {

// Denials cost their sender nothing, so they are bounded apart from changes, and never displace
// one.
constexpr std::size_t kMaxDenialsPerSecond = 1000;  // For each principal; the rest are counted.
constexpr std::size_t kMaxWaitingDenials = 10'000;
constexpr std::int64_t kMaxStoredDenials = 1'000'000;

constexpr std::int64_t kMaxAuditPageSize = 1000;

// Who did or tried what. A change enters the log in its own transaction; this class adds the
// denials, reads both, and prunes them. Thread-safe.
class AuditLog {
 public:
  AuditLog(store::Store& store, const Clock& clock, const Authorizer& authorizer,
           std::chrono::milliseconds retention);
  AuditLog(const AuditLog&) = delete;
  AuditLog& operator=(const AuditLog&) = delete;
  ~AuditLog();

  // Never blocks: the denial is stored within a second. Sets its time and outcome.
  void Denied(store::ChangeRecord denial);

  // With every denial so far. Without a project, for administrators.
  Result<std::vector<store::ChangeRecord>> Read(const Principal& caller, store::ChangeQuery query);

  // Deletes what is past the bounds. It runs by itself every minute.
  Status Prune(const std::stop_token& stop = {});

 private:
  Status Flush();

  store::Store& store_;
  const Clock& clock_;
  const Authorizer& authorizer_;
  const std::chrono::milliseconds retention_;

  std::mutex flush_mutex_;
  std::mutex mutex_;  // Guards the next three.
  std::vector<store::ChangeRecord> waiting_;
  std::map<std::string, std::size_t> waiting_by_principal_;
  std::size_t left_out_ = 0;

  BackgroundTask flusher_;
  BackgroundTask pruner_;
};

}  // namespace tarn::access
