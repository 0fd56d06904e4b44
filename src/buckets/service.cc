#include "buckets/service.h"

#include <utility>

#include "base/log.h"

namespace tarn::buckets {
namespace {

constexpr std::chrono::seconds kSweepInterval{2};

}  // namespace

Service::Service(store::Store& store, const Clock& clock, access::Authorizer& authorizer,
                 std::filesystem::path folder, FolderCheck check, RedeemPass redeem)
    : blobs_(store, std::move(folder), std::move(check)),
      backend_{.store = store,
               .clock = clock,
               .authorizer = authorizer,
               .blobs = blobs_,
               .known = known_,
               .redeem = std::move(redeem)} {}

void Service::StartSweeping() {
  sweeper_.emplace(kSweepInterval, [this, failing = false](const std::stop_token& stop) mutable {
    const Status swept = Sweep(stop);
    if (!swept && !failing) LogWarning("cannot reclaim space: {}", swept.error().message);
    failing = !swept;
  });
}

void Service::ForgetObjects(const store::News& news) {
  if (news.incomplete) known_.Clear();
  for (const std::string& uri : news.removed_objects) known_.Remove(uri);
}

// On a full disk the first step may fail, and the second is the cure.
Status Service::Sweep(const std::stop_token& stop) {
  Status expired = uploads_.DeleteExpired(stop);
  TARN_TRY(blobs_.Reclaim(stop));
  return expired;
}

}  // namespace tarn::buckets
