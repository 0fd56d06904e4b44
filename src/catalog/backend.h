#pragma once

#include "access/authorizer.h"
#include "base/clock.h"
#include "catalog/registry.h"
#include "storage/object_store.h"
#include "store/store.h"

namespace tarn::catalog {

// What every part of the catalog stands on.
struct Backend {
  store::Store& store;
  storage::ObjectStore& files;
  const Clock& clock;
  const Registry& registry;
  access::Authorizer& authorizer;
};

}  // namespace tarn::catalog
