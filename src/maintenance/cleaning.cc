#include <algorithm>
#include <deque>
#include <set>

#include "base/uuid.h"
#include "catalog/locations.h"
#include "iceberg/json/metadata.h"
#include "maintenance/job.h"
#include "maintenance/sweeper.h"
#include "snapshots/new_files.h"
#include "snapshots/writers.h"

namespace tarn::maintenance {
namespace {

constexpr std::size_t kUuidLength = 36;

bool IsHidden(std::string_view name) { return name.starts_with('.') || name.starts_with('_'); }

// Iceberg's writers put a UUID in each name. So does Spark for plain files, which start `part-`.
bool IsNamedByIceberg(std::string_view name) {
  if (name.starts_with("part-")) return false;
  for (; name.size() >= kUuidLength; name.remove_prefix(1)) {
    if (IsUuid(name.substr(0, kUuidLength))) return true;
  }
  return false;
}

// A stream that has stopped commits its last checkpoint's files when it is started again.
Duration SafeAge(const Job& job, const iceberg::TableMetadata& table) {
  const Rules& rules = job.rules;
  if (rules.no_writers || rules.writer_age <= rules.orphan_age) return rules.orphan_age;
  const Timestamp since = job.parts.backend().clock.Now() - rules.writer_age;
  const bool is_streamed_to = std::ranges::any_of(table.snapshots, [&](const auto& snapshot) {
    return snapshot->timestamp >= since &&
           !snapshots::StreamingWriters(SummaryOf(*snapshot)).empty();
  });
  if (!is_streamed_to) return rules.orphan_age;
  job.progress.Note("A stream writes to the table, so files stay for the writer age");
  return rules.writer_age;
}

// Finds the old files in the folders that a table's writers use.
class Search {
 public:
  Search(const Job& job, const catalog::Entry& entry)
      : job_(job),
        entry_(entry),
        cutoff_(job.parts.backend().clock.Now() - SafeAge(job, TableOf(entry))) {}

  Status Run() {
    const iceberg::TableMetadata& table = TableOf(entry_);
    // A location that Tarn chose ends in the table's UUID, and holds nothing of anyone else's.
    if (!table.uuid.empty() && table.location.ends_with(table.uuid))
      pending_.push_back({table.location});
    for (std::string folder :
         {snapshots::DataFolder(table), catalog::MetadataFolder(entry_.metadata),
          table.location + "/data", table.location + "/metadata"}) {
      pending_.push_back({std::move(folder)});
    }
    for (const std::string& folder : catalog::FoldersOf(entry_.metadata)) {
      at_a_root_ = at_a_root_ || IsRoot(TARN_TRY(job_.call.catalog->fence.Admit(folder)));
    }
    if (at_a_root_) {
      job_.progress.Note(
          "The table lies at a warehouse's root, so only files named as Iceberg names "
          "them are looked at");
    }
    for (; !pending_.empty(); pending_.pop_front()) TARN_TRY(List(pending_.front()));
    return {};
  }

  const std::set<Location>& old_files() const { return old_files_; }
  const std::vector<std::string>& links() const { return links_; }

 private:
  struct Folder {
    std::string uri;
    bool is_inner = false;
  };

  bool IsRoot(const Location& folder) const {
    const auto is_beneath = [&](const storage::Root& root) { return folder.Contains(root.real); };
    return !folder.Parent() || std::ranges::any_of(job_.call.catalog->fence.roots(), is_beneath);
  }

  Status List(const Folder& folder) {
    TARN_TRY(job_.progress.Proceed());
    const storage::Fence& fence = job_.call.catalog->fence;
    const Result<Location> location = fence.Admit(folder.uri);
    if (!location || !listed_.insert(*location).second) return {};
    const auto listing = job_.parts.backend().files.List(*location);
    if (folder.is_inner && FailedWith(listing, ErrorCode::kForbidden)) return {};  // A link.
    if (!listing) return std::unexpected(listing.error());
    if (folder.is_inner && std::ranges::contains(listing->folders, "metadata")) {
      job_.progress.Note(fmt::format("{} looks like another table, and is left alone", folder.uri));
      return {};
    }
    for (const std::string& name : listing->folders) {
      if (!IsHidden(name)) pending_.push_back({folder.uri + "/" + name, /*is_inner=*/true});
    }
    for (const storage::ListedFile& file : listing->files) {
      if (file.modified == Timestamp::max()) links_.push_back(file.name);
      if (IsHidden(file.name) || file.name == "version-hint.text") continue;
      if (at_a_root_ && !IsNamedByIceberg(file.name)) continue;
      job_.progress.Add("listed-files", 1);
      if (file.modified >= cutoff_) continue;
      if (auto old = fence.Admit(folder.uri + "/" + file.name)) old_files_.insert(*std::move(old));
    }
    return {};
  }

  const Job& job_;
  const catalog::Entry& entry_;
  const Timestamp cutoff_;
  bool at_a_root_ = false;
  std::deque<Folder> pending_;
  std::set<Location> listed_;
  std::set<Location> old_files_;
  std::vector<std::string> links_;
};

}  // namespace

Status Clean(const Job& job) {
  const catalog::EntryPtr first = TARN_TRY(job.Load());
  TARN_TRY(RequireDeletionAllowed(job, *first));
  Search search(job, *first);
  TARN_TRY(search.Run());
  if (search.old_files().empty()) return {};

  // Loaded after the listing, it has every commit that could name a listed file.
  const catalog::EntryPtr entry = TARN_TRY(job.Load());
  Sweeper sweeper(job);
  TARN_TRY(sweeper.Spare(entry->metadata, entry->record.metadata_location));
  for (const std::string& link : search.links()) {
    if (!sweeper.IsSpared(link)) continue;
    return Invalid("The table's file {} is a symbolic link, so any file may be in use", link);
  }
  std::set<Location> orphans = search.old_files();
  std::erase_if(orphans, [&](const Location& file) { return sweeper.IsSpared(file.name()); });
  return sweeper.Delete(orphans);
}

}  // namespace tarn::maintenance
