#pragma once

#include <filesystem>
#include <functional>
#include <utility>

#include "maintenance/scheduler.h"

namespace tarn::maintenance {

// Upkeep's parts, wired together.
class Service {
 public:
  // It empties `scratch`.
  Service(catalog::Metastore& metastore, const query::Workspace::Parts& query,
          const std::filesystem::path& scratch, std::function<Status()> catch_up)
      : parts_{metastore, query, Emptied(scratch), std::move(catch_up)} {}

  const Parts& parts() const { return parts_; }
  Policies& policies() { return policies_; }
  Runs& runs() { return runs_; }

 private:
  static std::filesystem::path Emptied(const std::filesystem::path& folder) {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
    return folder;
  }

  const Parts parts_;
  Policies policies_{parts_.backend()};
  Runs runs_{parts_, policies_};
  Scheduler scheduler_{parts_, policies_, runs_};
};

}  // namespace tarn::maintenance
