#include "catalog/janitor.h"

#include "base/log.h"
#include "catalog/dropped.h"
#include "catalog/journal.h"
#include "catalog/purge.h"
#include "store/pruning.h"
#include "store/receipts.h"

namespace tarn::catalog {
namespace {

constexpr std::chrono::minutes kInterval{1};
constexpr std::chrono::seconds kPatience{10};

Status Sweep(const Backend& backend, Borrowings& borrowings, const std::stop_token& stop) {
  TARN_TRY(EndExpiredRetentions(backend, stop));
  TARN_TRY(RunPurges(backend, borrowings, stop));
  // Twice the promise, for clocks that disagree and requests in transit.
  const Timestamp cutoff = backend.clock.Now() - (2 * kIdempotencyKeyLifetime);
  return store::PruneInSteps(backend.store, "receipts", stop,
                             [&](store::Transaction& tx, std::int64_t limit) {
                               return store::PruneReceipts(tx, cutoff, limit);
                             });
}

}  // namespace

Janitor::Janitor(const Backend& backend, Borrowings& borrowings)
    : task_(kInterval, [&backend, &borrowings](const std::stop_token& stop) {
        if (const Status swept = Sweep(backend, borrowings, stop); !swept) {
          LogWarning("housekeeping failed: {}", swept.error().message);
        }
      }) {}

void Janitor::RunNow() { task_.RunNow(kPatience); }

}  // namespace tarn::catalog
