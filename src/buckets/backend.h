#pragma once

#include <functional>

#include "access/authorizer.h"
#include "base/clock.h"
#include "buckets/blobs.h"
#include "storage/coverage.h"
#include "storage/known_objects.h"
#include "store/store.h"

namespace tarn::buckets {

using storage::KnownObjects;

// What a caller with a pass may reach, as of the transaction.
using RedeemPass =
    std::function<Result<storage::Coverage>(store::Transaction&, const access::Principal&)>;

// What the parts of this library share. All of it outlives them.
struct Backend {
  store::Store& store;
  const Clock& clock;
  access::Authorizer& authorizer;
  Blobs& blobs;
  KnownObjects& known;
  RedeemPass redeem;  // Without it, a pass covers nothing.
};

}  // namespace tarn::buckets
