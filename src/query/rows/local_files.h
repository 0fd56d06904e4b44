#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "query/rows/workspace.h"

namespace tarn::query {

// A Parquet file of a table, as a worker reaches it. LocalFiles::OpenIn fills it in.
struct LocalFile {
  std::string path;  // Never a pattern that could match other files.
  LayoutPtr layout;
};

// The files that one worker will read.
class LocalFiles {
 public:
  explicit LocalFiles(Workspace& workspace) : workspace_(workspace) {}

  // Refuses a file that is not plain Parquet, or that neither the workspace wrote nor the guard
  // admits.
  Status Add(scan::FileGuard& guard, const iceberg::DataFile& file);

  // Fetches the files that are in clouds, confines the worker to all, and learns their layouts.
  // Refuses a file that is missing. Hold the result for as long as the worker reads.
  Result<std::vector<storage::HeldPath>> OpenIn(Worker& worker);

  // Of a file that was added.
  const LocalFile& Of(const iceberg::DataFile& file) const;

 private:
  struct StoredFile {
    Location location;
    std::string version;
    LocalFile local;
  };

  Result<std::vector<storage::HeldPath>> Fetch() const;
  Status Place(StoredFile& file, const std::string& real_path);
  static Status ReadLayouts(Worker& worker, std::span<LocalFile* const> files);

  Workspace& workspace_;
  std::map<std::string, StoredFile> files_;  // By what manifests call them.
  std::map<std::string, LocalFile> own_files_;
};

}  // namespace tarn::query
