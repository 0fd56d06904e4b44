#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "query/rows/workspace.h"

namespace tarn::query {

// A Parquet file of a table, as a worker reaches it.
struct LocalFile {
  Location location;
  // LocalFiles::OpenIn sets the rest.
  std::string path;  // Never a pattern that could match other files.
  std::string version;
  LayoutPtr layout;
};

// The files that one worker will read.
class LocalFiles {
 public:
  explicit LocalFiles(Workspace& workspace) : workspace_(workspace) {}

  // Refuses a file that the guard does not admit, or is not plain Parquet.
  Status Add(scan::FileGuard& guard, const iceberg::DataFile& file);

  // Fetches the files that are in clouds, confines the worker to all, and learns their layouts.
  // Refuses a file that is missing. Hold the result for as long as the worker reads.
  Result<std::vector<storage::HeldPath>> OpenIn(Worker& worker);

  // Of a file that was added.
  const LocalFile& Of(const iceberg::DataFile& file) const { return files_.at(file.path); }

 private:
  Result<std::vector<storage::HeldPath>> Fetch() const;
  Status Place(LocalFile& file, const std::string& real_path);
  Status ReadLayouts(Worker& worker, std::span<LocalFile* const> files) const;

  Workspace& workspace_;
  std::map<std::string, LocalFile> files_;  // By what manifests call them.
};

// Writes a file into the scratch folder, and returns its path as a string in SQL.
Result<std::string> WriteScratchFile(Workspace& workspace, std::string_view bytes);

}  // namespace tarn::query
