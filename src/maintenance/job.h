#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>

#include "catalog/metastore.h"
#include "maintenance/rules.h"
#include "query/rows/workspace.h"

namespace tarn::maintenance {

// What every part of upkeep stands on.
struct Parts {
  catalog::Metastore& metastore;
  query::Workspace::Parts query;
  std::filesystem::path scratch;     // For files that last no longer than a run.
  std::function<Status()> catch_up;  // With what other replicas have changed.

  const catalog::Backend& backend() const { return metastore.backend(); }
};

// Where a run says how far it has come.
class Progress {
 public:
  virtual ~Progress() = default;
  virtual void Add(std::string_view figure, std::int64_t amount) = 0;
  virtual void Note(std::string note) = 0;

  // Comes before each step, and fails once the run must stop.
  virtual Status Proceed() = 0;
};

// One task on one table.
struct Job {
  const Parts& parts;
  catalog::Call call;
  catalog::EntryName name;
  store::EntryId table{};
  Rules rules;
  bool dry_run = false;
  std::stop_token stop;
  Progress& progress;

  // The table's latest version. Both fail if the name has come to stand for another.
  Result<catalog::EntryPtr> Load() const;
  Status RequireSameTable(const catalog::Entry& entry) const;
};

// Each leaves the table whole wherever it is cut off, and at worst some files for Clean.
Status Compact(const Job& job);
Status Expire(const Job& job);
Status Clean(const Job& job);

}  // namespace tarn::maintenance
