#include "query/rows/local_files.h"

#include <algorithm>
#include <filesystem>
#include <ranges>
#include <utility>

#include <fmt/ranges.h>
#include <sys/stat.h>

#include "base/json/parse.h"
#include "base/text.h"
#include "query/rows/layout.h"
#include "scan/spare_threads.h"
#include "storage/cloud_location.h"
#include "storage/descriptor.h"

namespace tarn::query {
namespace {

constexpr std::size_t kFootersAtOnce = 2000;
constexpr std::size_t kDownloadsAtOnce = 8;  // For one query,
constexpr int kDownloadThreads = 16;         // and for all of them together.

Status CheckReadable(const iceberg::DataFile& file) {
  if (!EqualsIgnoringAsciiCase(file.format, "PARQUET")) {
    return Fail(ErrorCode::kUnsupported, "Tarn's SQL reads only Parquet, and {} is {}",
                Printable(file.path), Printable(file.format));
  }
  if (file.key_metadata && !file.key_metadata->empty()) {
    return Fail(ErrorCode::kUnsupported, "Tarn's SQL cannot read {}, which is encrypted",
                Printable(file.path));
  }
  return {};
}

Result<std::string> VersionOf(const std::string& path, const Location& location) {
  struct stat facts{};
  if (lstat(path.c_str(), &facts) != 0) return storage::SystemFailure("read", location.uri());
  return fmt::format("{}:{}:{}:{}.{}", facts.st_dev, facts.st_ino, facts.st_size,
                     facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec) +
         path;
}

}  // namespace

Status LocalFiles::Add(scan::FileGuard& guard, const iceberg::DataFile& file) {
  TARN_TRY(CheckReadable(file));
  if (workspace_.IsOwnFile(file.path)) {
    own_files_.try_emplace(file.path, LocalFile{.path = file.path});
    return {};
  }
  Location location = TARN_TRY(guard.Admit(file.path));
  files_.try_emplace(file.path, StoredFile{.location = std::move(location)});
  return {};
}

const LocalFile& LocalFiles::Of(const iceberg::DataFile& file) const {
  const auto own = own_files_.find(file.path);
  return own != own_files_.end() ? own->second : files_.at(file.path).local;
}

// In the order of `files_`.
Result<std::vector<storage::HeldPath>> LocalFiles::Fetch() const {
  static scan::SpareThreads downloaders(kDownloadThreads);
  std::vector<const Location*> wanted;
  std::size_t remote = 0;
  for (const StoredFile& file : files_ | std::views::values) {
    wanted.push_back(&file.location);
    if (storage::CloudOf(file.location)) ++remote;
  }
  std::vector<storage::HeldPath> paths(wanted.size());
  const std::size_t helpers = std::min(remote / 2, kDownloadsAtOnce - 1);
  TARN_TRY(downloaders.ForEach(wanted.size(), helpers, [&](std::size_t i) -> Status {
    if (workspace_.lease().stop.stop_requested()) return Invalid("The query was stopped");
    Result<storage::HeldPath> path = workspace_.parts().backend.files.LocalPath(*wanted[i]);
    if (FailedWith(path, ErrorCode::kNotFound)) {
      return Invalid("The table's file {} is missing", wanted[i]->uri());
    }
    paths[i] = TARN_TRY(std::move(path));
    return {};
  }));
  return paths;
}

Status LocalFiles::Place(StoredFile& file, const std::string& real_path) {
  file.local.path = real_path;
  file.version = TARN_TRY(VersionOf(real_path, file.location));
  // DuckDB would take these for a pattern.
  if (real_path.find_first_of("*?[\\") == std::string::npos) return {};
  file.local.path = workspace_.NewScratchFile();
  if (symlink(real_path.c_str(), file.local.path.c_str()) == 0) return {};
  return Fail(ErrorCode::kIo, "Cannot link to {} in the scratch folder", file.location.uri());
}

Result<std::vector<storage::HeldPath>> LocalFiles::OpenIn(Worker& worker) {
  std::vector<storage::HeldPath> held = TARN_TRY(Fetch());
  std::vector<std::filesystem::path> real_paths;
  for (const auto& [file, path] : std::views::zip(files_ | std::views::values, held)) {
    TARN_TRY(Place(file, *path));
    real_paths.emplace_back(*path);
  }
  TARN_TRY(worker.Confine(real_paths));
  LayoutCache* cache = workspace_.parts().layouts;
  std::vector<LocalFile*> unknown;
  std::vector<const StoredFile*> uncached;
  for (StoredFile& file : files_ | std::views::values) {
    if (cache != nullptr) file.local.layout = cache->Find(file.version);
    if (file.local.layout) continue;
    unknown.push_back(&file.local);
    if (cache != nullptr) uncached.push_back(&file);
  }
  for (LocalFile& file : own_files_ | std::views::values) unknown.push_back(&file);
  for (const auto batch : unknown | std::views::chunk(kFootersAtOnce)) {
    TARN_TRY(ReadLayouts(worker, batch));
  }
  for (const StoredFile* file : uncached) cache->Add(file->version, file->local.layout);
  return held;
}

Status LocalFiles::ReadLayouts(Worker& worker, std::span<LocalFile* const> files) {
  std::map<std::string, LayoutPtr> by_path;
  for (const LocalFile* file : files) by_path.emplace(file->path, nullptr);
  const auto paths = by_path | std::views::keys | std::views::transform(SqlString);
  Cells rows = TARN_TRY(worker.Run(LayoutQuery(fmt::format("[{}]", fmt::join(paths, ",")))));
  for (std::vector<Cell>& row : rows) {
    Layout parsed = TARN_TRY(ParseLayout(std::move(row.at(0)).value_or("")));
    const auto layout = std::make_shared<const Layout>(std::move(parsed));
    const boost::json::value names = TARN_TRY(ParseJson(row.at(1).value_or("")));
    for (const boost::json::value& name : names.as_array()) {
      by_path[std::string(name.as_string())] = layout;
    }
  }
  for (LocalFile* file : files) {
    file->layout = by_path[file->path];
    if (!file->layout) return Fail(ErrorCode::kInternal, "No schema came of {}", file->path);
  }
  return {};
}

}  // namespace tarn::query
