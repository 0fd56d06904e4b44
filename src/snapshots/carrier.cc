#include "snapshots/carrier.h"

#include <algorithm>

#include "base/text.h"

namespace tarn::snapshots {
namespace {

using iceberg::ManifestFile;

bool HasCounts(const ManifestFile& listed) {
  return listed.added_files_count && listed.existing_files_count && listed.deleted_files_count &&
         listed.added_rows_count && listed.existing_rows_count && listed.deleted_rows_count;
}

std::int64_t NumberOr(const Properties& properties, std::string_view key, std::int64_t fallback) {
  return FindProperty(properties, key).and_then(ParseInteger<std::int64_t>).value_or(fallback);
}

std::int64_t TargetBytes(const iceberg::TableMetadata& table) {
  return NumberOr(table.properties, "commit.manifest.target-size-bytes", 8 * kMiB);
}

// Neighbours, since files that came together tend to be pruned together.
std::vector<std::vector<ManifestFile>> Pack(std::vector<ManifestFile> manifests,
                                            std::int64_t target_bytes) {
  std::vector<std::vector<ManifestFile>> bins(1);
  std::int64_t bytes = 0;
  for (ManifestFile& manifest : manifests) {
    if (bytes + manifest.length > target_bytes && !bins.back().empty()) {
      bins.emplace_back();
      bytes = 0;
    }
    bytes += manifest.length;
    bins.back().push_back(std::move(manifest));
  }
  return bins;
}

}  // namespace

bool IsSmall(const iceberg::TableMetadata& table, const ManifestFile& listed) {
  return listed.length < TargetBytes(table) / 2;
}

void Carrier::AlsoRemove(std::span<const scan::LiveFile> deletes) {
  for (const scan::LiveFile& each : deletes) obsolete_.insert(scan::NameOfDelete(each.file()));
}

Result<Carrier::Manifests> Carrier::Without(Manifests manifests,
                                            std::span<const scan::FileTask> files) {
  for (const scan::FileTask& task : files) {
    ++unseen_[task.data.file().path];
    first_row_ids_.emplace(task.data.file().path, task.data.file().first_row_id);
  }
  Manifests kept = TARN_TRY(Filter(std::move(manifests)));
  for (const auto& [path, unseen] : unseen_) {
    if (unseen == 0) continue;
    return Fail(ErrorCode::kCommitConflict, "Another writer has {} {}",
                unseen > 0 ? "changed or moved the rows of" : "added a second entry for", path);
  }
  return Merge(std::move(kept));
}

Result<Carrier::Manifests> Carrier::Emptied(Manifests manifests) {
  everything_ = true;
  return Filter(std::move(manifests));
}

bool Carrier::Removes(const iceberg::DataFile& file) const {
  if (everything_) return true;
  if (file.content == iceberg::FileContent::kData) return unseen_.contains(file.path);
  if (obsolete_.contains(scan::NameOfDelete(file))) return true;
  return file.referenced_data_file && unseen_.contains(*file.referenced_data_file);
}

Result<bool> Carrier::MustRewrite(const ManifestFile& listed) {
  if (everything_ || !HasCounts(listed) || (merge_all_ && IsSmall(table_, listed))) return true;
  if (unseen_.empty() && obsolete_.empty()) return false;
  const auto manifest = TARN_TRY(planner_.Read(guard_, listed));
  return std::ranges::any_of(manifest->entries, [&](const iceberg::ManifestEntry& entry) {
    return entry.status != iceberg::EntryStatus::kDeleted && Removes(entry.file);
  });
}

Result<ManifestFile> Carrier::Rewrite(std::span<const ManifestFile> group) {
  using enum iceberg::EntryStatus;
  std::vector<iceberg::ManifestEntry> entries;
  for (const ManifestFile& listed : group) {
    const auto manifest = TARN_TRY(planner_.Read(guard_, listed));
    for (const iceberg::ManifestEntry& entry : manifest->entries) {
      if (entry.status == kDeleted) continue;
      const bool removed = Removes(entry.file);
      entries.emplace_back(entry).status = removed ? kDeleted : kExisting;
      if (!removed) continue;
      removed_.Count(entry.file);
      const auto file = unseen_.find(entry.file.path);
      if (file == unseen_.end()) continue;
      --file->second;
      // The first commit after an upgrade to format 3 gives ids that the rewritten rows would lack.
      if (!first_row_ids_.contains({entry.file.path, entry.file.first_row_id})) {
        return Fail(ErrorCode::kCommitConflict, "Another writer has given ids to the rows of {}",
                    entry.file.path);
      }
    }
  }
  return writer_.Write(iceberg::SpecId{group.front().partition_spec_id}, std::move(entries));
}

Result<Carrier::Manifests> Carrier::Filter(Manifests manifests) {
  std::erase_if(manifests, iceberg::IsSpent);
  Manifests kept;
  // One manifest for each that lost a file would mean thousands of syncs after a stream's day.
  std::map<std::pair<std::int32_t, iceberg::ManifestContent>, Manifests> stale;
  for (ManifestFile& listed : manifests) {
    const bool rewrite = TARN_TRY(MustRewrite(listed));
    (rewrite ? stale[{listed.partition_spec_id, listed.content}] : kept)
        .push_back(std::move(listed));
  }
  Manifests next;
  for (auto& [kind, group] : stale) {
    for (const Manifests& bin : Pack(std::move(group), TargetBytes(table_))) {
      next.push_back(TARN_TRY(Rewrite(bin)));
    }
  }
  next.append_range(std::move(kept));
  return next;
}

Result<Carrier::Manifests> Carrier::Merge(Manifests manifests) {
  const Properties& properties = table_.properties;
  const auto enabled = FindProperty(properties, "commit.manifest-merge.enabled").value_or("true");
  if (!EqualsIgnoringAsciiCase(enabled, "true")) return manifests;
  const std::int64_t min_count = NumberOr(properties, "commit.manifest.min-count-to-merge", 100);
  const auto is_small = [&](const ManifestFile& listed) {
    return listed.content == iceberg::ManifestContent::kData && IsSmall(table_, listed) &&
           iceberg::SpecId{listed.partition_spec_id} == table_.default_spec_id &&
           iceberg::SnapshotId{listed.added_snapshot_id} != writer_.snapshot_id();
  };
  // The snapshot's own manifest counts too.
  if (std::ranges::count_if(manifests, is_small) + 1 < std::max<std::int64_t>(min_count, 3)) {
    return manifests;
  }
  const auto small = std::ranges::stable_partition(manifests, std::not_fn(is_small));
  const std::vector<Manifests> bins = Pack(Manifests(std::from_range, small), TargetBytes(table_));
  manifests.erase(small.begin(), small.end());
  for (const Manifests& bin : bins) {
    manifests.push_back(bin.size() == 1 ? bin.front() : TARN_TRY(Rewrite(bin)));
  }
  return manifests;
}

}  // namespace tarn::snapshots
