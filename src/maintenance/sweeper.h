#pragma once

#include <set>
#include <unordered_set>
#include <vector>

#include "catalog/deleter.h"
#include "maintenance/job.h"

namespace tarn::maintenance {

// Deletes files of a job's table that nothing reaches. Whatever it cannot see whole makes it
// refuse, before it has deleted any.
class Sweeper {
 public:
  explicit Sweeper(const Job& job) : job_(job) {}

  // Learns what a version of the table reaches. It forgets nothing.
  Status Spare(const catalog::Metadata& metadata, std::string_view file);
  bool IsSpared(std::string_view path) const {
    return reached_.contains(catalog::LastSegment(path));
  }

  // Spares too what the latest version reaches, unless this is a dry run, and what other tables do.
  // A dry run names the rest; a real one deletes them.
  Status Delete(const std::set<Location>& files);

 private:
  Result<std::vector<Location>> Deletable(const std::set<Location>& files,
                                          catalog::Deleter& deleter,
                                          const catalog::Entry& latest) const;

  const Job& job_;
  catalog::FileNames reached_;
  std::unordered_set<iceberg::SnapshotId> walked_;
};

// Fails unless the table's `gc.enabled` is on.
Status RequireDeletionAllowed(const Job& job, const catalog::Entry& entry);

}  // namespace tarn::maintenance
