#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/background_task.h"
#include "jobs/cluster_keeper.h"
#include "jobs/clusters.h"
#include "jobs/links/links.h"
#include "jobs/runner.h"
#include "jobs/runs.h"

namespace tarn::jobs {

// Wires the parts of this library together, and tends clusters and runs in the background. It does
// so without --jobs too, for what an earlier server started.
class Service {
 public:
  struct Parts {
    store::Store& store;
    const Clock& clock;
    access::Authorizer& authorizer;
    access::Accounts& accounts;
    buckets::Service& buckets;
    const JobOptions& options;
    Origin origin;
    http::CurrentCertificate certificate;
    std::filesystem::path private_folder;
    std::filesystem::path home;  // Has the program's bin folder.
  };

  // Fails if jobs cannot work with these options.
  static Result<std::unique_ptr<Service>> Open(const Parts& parts);

  Clusters& clusters() { return clusters_; }
  Runs& runs() { return runs_; }
  Links& links() { return links_; }

  // Where the project has anything, for whoever may list its clusters, jobs or batches.
  Result<std::vector<std::string>> Regions(const access::Principal& caller,
                                           const std::string& project) const;

 private:
  Service(const Parts& parts, const User& user);

  void Tend(const std::stop_token& stop);

  Supervisor supervisor_;
  Sites sites_;
  const Backend backend_;
  Clusters clusters_{backend_};
  Runs runs_{backend_};
  Links links_;
  ClusterKeeper keeper_{backend_, links_};
  Runner runner_{backend_, keeper_};
  Timestamp next_sweep_;
  std::string last_complaint_;
  std::optional<BackgroundTask> tender_;
};

}  // namespace tarn::jobs
