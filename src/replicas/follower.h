#pragma once

#include "access/identity/identity.h"
#include "base/background_task.h"
#include "base/batcher.h"
#include "buckets/service.h"
#include "catalog/entries.h"
#include "catalog/registry.h"

namespace tarn::replicas {

// Keeps what a server holds in memory in step with a store that others write too. It also catches
// up by itself every second, for work that no request starts. Thread-safe.
class Follower {
 public:
  struct Parts {
    store::Peers& peers;
    access::Authorizer& authorizer;
    access::Identity& identity;
    buckets::Service& buckets;
    catalog::Registry& registry;
    catalog::Entries& entries;
  };

  explicit Follower(const Parts& parts);

  // After a success, memory holds every change that any server acknowledged before the call.
  // Callers that wait together share one question to the store.
  Status CatchUp();

 private:
  Status Follow();
  Status Reload(const store::News& news);

  const Parts parts_;
  Batcher<Status> callers_;
  bool behind_ = false;  // News was taken that could not be followed.
  BackgroundTask task_;
};

}  // namespace tarn::replicas
