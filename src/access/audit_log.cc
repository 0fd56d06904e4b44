#include "access/audit_log.h"

#include <algorithm>
#include <utility>

#include "base/log.h"
#include "base/text.h"
#include "store/pruning.h"

namespace tarn::access {
namespace {

using store::Transaction;

// A denied request chooses these texts.
constexpr std::size_t kMaxDenialFieldBytes = 512;

void Report(const Status& status) {
  if (!status) LogWarning("the audit log is behind: {}", status.error().message);
}

}  // namespace

AuditLog::AuditLog(store::Store& store, const Clock& clock, const Authorizer& authorizer,
                   std::chrono::milliseconds retention)
    : store_(store),
      clock_(clock),
      authorizer_(authorizer),
      retention_(retention),
      flusher_(std::chrono::seconds(1),
               [this](const std::stop_token& /*stop*/) { Report(Flush()); }),
      pruner_(std::chrono::minutes(1),
              [this](const std::stop_token& stop) { Report(Prune(stop)); }) {}

AuditLog::~AuditLog() { Report(Flush()); }

void AuditLog::Denied(store::ChangeRecord denial) {
  denial.at = clock_.Now();
  denial.denied = true;
  for (std::string* text : {&denial.project, &denial.action, &denial.resource, &denial.detail}) {
    *text = Printable(std::string_view(*text).substr(0, kMaxDenialFieldBytes));
  }
  const std::scoped_lock lock(mutex_);
  if (waiting_.size() >= kMaxWaitingDenials ||
      ++waiting_by_principal_[denial.principal] > kMaxDenialsPerSecond) {
    ++left_out_;
    return;
  }
  waiting_.push_back(std::move(denial));
}

Result<std::vector<store::ChangeRecord>> AuditLog::Read(const Principal& caller,
                                                        store::ChangeQuery query) {
  TARN_TRY(query.project ? authorizer_.RequireOnProject(caller, kAuditRead, *query.project)
                         : RequireAdministrator(caller));
  Report(Flush());
  query.limit = std::min(query.limit, kMaxAuditPageSize);
  return store_.Read([&](Transaction& tx) { return store::ListChanges(tx, query); });
}

Status AuditLog::Prune(const std::stop_token& stop) {
  const Timestamp cutoff = clock_.Now() - retention_;
  TARN_TRY(store::PruneInSteps(store_, "changes", stop, [&](Transaction& tx, std::int64_t limit) {
    return store::PruneChanges(tx, cutoff, limit);
  }));
  const auto last = TARN_TRY(
      store_.Read([](Transaction& tx) { return store::FindDenialBehind(tx, kMaxStoredDenials); }));
  if (!last) return {};
  return store::PruneInSteps(store_, "denials", stop, [&](Transaction& tx, std::int64_t limit) {
    return store::PruneDenials(tx, *last, limit);
  });
}

Status AuditLog::Flush() {
  const std::scoped_lock flushing(flush_mutex_);
  std::unique_lock lock(mutex_);
  const std::vector<store::ChangeRecord> denials = std::exchange(waiting_, {});
  const std::size_t left_out = std::exchange(left_out_, 0);
  waiting_by_principal_.clear();
  lock.unlock();
  if (denials.empty() && left_out == 0) return {};

  const Status written = store_.Write([&](Transaction& tx) -> Status {
    for (const store::ChangeRecord& denial : denials) TARN_TRY(store::AppendChange(tx, denial));
    if (left_out == 0) return {};
    return store::AppendChange(tx,
                               {.at = clock_.Now(),
                                .action = "audit.overflow",
                                .detail = fmt::format("{} more denials are not listed", left_out),
                                .denied = true});
  });
  if (!written) {
    lock.lock();
    left_out_ += left_out + denials.size();
  }
  return written;
}

}  // namespace tarn::access
