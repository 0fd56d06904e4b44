#include "catalog/janitor.h"

#include "base/log.h"
#include "catalog/journal.h"
#include "catalog/purge.h"
#include "store/changes.h"
#include "store/receipts.h"

namespace tarn::catalog {
namespace {

constexpr std::chrono::minutes kInterval{1};
constexpr std::chrono::seconds kPatience{10};

// Commits wait behind each step, so steps are short.
constexpr std::int64_t kRowsPerStep = 1000;

using Pruner = Result<std::int64_t> (*)(store::Transaction&, Timestamp, std::int64_t);

Status Prune(const Backend& backend, Pruner prune, std::chrono::milliseconds retention,
             const std::stop_token& stop) {
  const Timestamp cutoff = backend.clock.Now() - retention;
  const auto step = [&](store::Transaction& tx) { return prune(tx, cutoff, kRowsPerStep); };
  while (!stop.stop_requested() && TARN_TRY(backend.store.Write(step)) == kRowsPerStep) {
  }
  return {};
}

Status Sweep(const Backend& backend, const std::stop_token& stop) {
  TARN_TRY(RunPurges(backend, stop));
  // Twice the promise, for clocks that disagree and requests in transit.
  TARN_TRY(Prune(backend, &store::PruneReceipts, 2 * kIdempotencyKeyLifetime, stop));
  return Prune(backend, &store::PruneChanges, kChangeRetention, stop);
}

}  // namespace

Janitor::Janitor(const Backend& backend)
    : task_(kInterval, [&backend](const std::stop_token& stop) {
        if (const Status swept = Sweep(backend, stop); !swept) {
          LogWarning("housekeeping failed: {}", swept.error().message);
        }
      }) {}

void Janitor::RunNow() { task_.RunNow(kPatience); }

}  // namespace tarn::catalog
