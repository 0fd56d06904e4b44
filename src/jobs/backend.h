#pragma once

#include "access/authorizer.h"
#include "base/clock.h"
#include "buckets/objects.h"
#include "jobs/ledger.h"
#include "jobs/model/options.h"
#include "jobs/process/supervisor.h"
#include "jobs/sites.h"
#include "store/store.h"

namespace tarn::jobs {

// What the parts of this library share.
struct Backend {
  store::Store& store;
  const Clock& clock;
  access::Authorizer& authorizer;
  buckets::Objects& objects;
  const JobOptions& options;
  Supervisor& supervisor;
  Sites& sites;

  // These run `work` on a Ledger, in one transaction.
  auto Read(const auto& work) const {
    return store.Read([&](store::Transaction& tx) { return work(Ledger(tx, clock.Now())); });
  }
  auto Write(const auto& work) const {
    return store.Write([&](store::Transaction& tx) { return work(Ledger(tx, clock.Now())); });
  }

  Status Require(const access::Principal& caller, const access::Permission& permission,
                 const Name& name) const {
    return authorizer.RequireOnProject(caller, permission, name.project);
  }

  // Fails with kUnsupported, and names the flag, unless the operator has turned jobs on.
  Status RequireEnabled() const {
    if (options.enabled) return {};
    return Fail(ErrorCode::kUnsupported, "This server runs no jobs: start it with --jobs{}",
                store.peers().shared() ? ", or ask the replica that has that flag" : "");
  }

  Bounds BoundsOf(const Site& site) const {
    return {options.memory_bytes, options.disk_bytes, site.folder.path()};
  }
};

}  // namespace tarn::jobs
