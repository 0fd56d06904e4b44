#pragma once

#include "access/authorizer.h"
#include "base/clock.h"
#include "buckets/blobs.h"
#include "storage/known_objects.h"
#include "store/store.h"

namespace tarn::buckets {

using storage::KnownObjects;

// What the parts of this library share. All of it outlives them.
struct Backend {
  store::Store& store;
  const Clock& clock;
  access::Authorizer& authorizer;
  Blobs& blobs;
  KnownObjects& known;
};

}  // namespace tarn::buckets
