#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "scan/planner.h"
#include "snapshots/manifest_writer.h"
#include "snapshots/summary.h"

namespace tarn::snapshots {

// Whether the manifest is worth merging with others.
bool IsSmall(const iceberg::TableMetadata& table, const iceberg::ManifestFile& listed);

// Carries a parent's manifests into the next snapshot. It rewrites those that lose a file, merges
// small ones as `commit.manifest.*` says, and leaves the rest as they are. For one use.
class Carrier {
 public:
  Carrier(const iceberg::TableMetadata& table, scan::Planner& planner, scan::FileGuard& guard,
          ManifestWriter& writer)
      : table_(table), planner_(planner), guard_(guard), writer_(writer) {}

  // Also removes the delete files that refer to nothing but one of `files`. Fails with
  // kCommitConflict unless the manifests have each of them, just as often and with the same row
  // ids.
  Result<std::vector<iceberg::ManifestFile>> Without(std::vector<iceberg::ManifestFile> manifests,
                                                     std::span<const scan::FileTask> files);

  // Both come before Without. The first names delete files, which need not be there, and must
  // outlive the carrier. The second has all small manifests rewritten.
  void AlsoRemove(std::span<const scan::LiveFile> deletes);
  void MergeAll() { merge_all_ = true; }

  // Marks every file as deleted.
  Result<std::vector<iceberg::ManifestFile>> Emptied(std::vector<iceberg::ManifestFile> manifests);

  const Tally& removed() const { return removed_; }

 private:
  using Manifests = std::vector<iceberg::ManifestFile>;

  bool Removes(const iceberg::DataFile& file) const;
  Result<bool> MustRewrite(const iceberg::ManifestFile& listed);
  Result<iceberg::ManifestFile> Rewrite(std::span<const iceberg::ManifestFile> group);
  Result<Manifests> Filter(Manifests manifests);
  Result<Manifests> Merge(Manifests manifests);

  const iceberg::TableMetadata& table_;
  scan::Planner& planner_;
  scan::FileGuard& guard_;
  ManifestWriter& writer_;
  bool everything_ = false;
  bool merge_all_ = false;
  std::set<scan::DeleteName> obsolete_;
  std::map<std::string_view, int> unseen_;  // How often each file to remove is still to be met.
  std::set<std::pair<std::string_view, std::optional<std::int64_t>>> first_row_ids_;  // Of those.
  Tally removed_;
};

}  // namespace tarn::snapshots
