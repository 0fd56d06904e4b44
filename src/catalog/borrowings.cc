#include "catalog/borrowings.h"

#include <algorithm>

#include "catalog/locations.h"
#include "catalog/metadata_files.h"
#include "catalog/reach.h"
#include "store/dropped.h"
#include "store/upkeep_policies.h"

namespace tarn::catalog {
namespace {

constexpr std::int64_t kTablesAtOnce = 1000;
constexpr int kMaxLooks = 3;

Result<std::optional<store::EntryRecord>> LiveOrDropped(store::Transaction& tx, store::EntryId id) {
  const auto dropped = TARN_TRY(store::FindDropped(tx, id));
  return dropped ? dropped->entry : store::GetEntry(tx, id);
}

}  // namespace

Result<FileNames> Borrowings::Into(std::span<const std::string> folders,
                                   std::optional<store::EntryId> self, const Proceed& proceed) {
  const std::scoped_lock lock(mutex_);
  FileNames names;
  std::unordered_set<store::EntryId> present;
  TARN_TRY(ForEachTable([&](store::CatalogId id, const store::EntryRecord& record) -> Status {
    present.insert(record.id);
    const CatalogPtr catalog = TARN_TRY(backend_.registry.Find(id));
    const auto is_open = [&](const std::string& uri) {
      return catalog->fence.Admit(uri).has_value();
    };
    if (record.id == self || std::ranges::none_of(folders, is_open)) return {};
    TARN_TRY(proceed());
    Seen& seen = seen_[record.id];
    if (seen.version != record.version) TARN_TRY(Refresh(*catalog, record, seen, proceed));
    names.insert_range(seen.borrowed);
    return {};
  }));
  std::erase_if(seen_, [&](const auto& item) { return !present.contains(item.first); });
  return names;
}

// The dropped come both before and after, so that neither a drop nor a restore hides a table.
Status Borrowings::ForEachTable(
    const std::function<Status(store::CatalogId, const store::EntryRecord&)>& visit) const {
  const auto visit_dropped = [&]() -> Status {
    const auto all = TARN_TRY(backend_.store.Read([](store::Transaction& tx) {
      return store::ExpiredDropped(tx, Timestamp::max(), INT64_MAX);
    }));
    for (const store::DroppedRecord& each : all) {
      if (each.entry.kind == store::EntryKind::kTable) TARN_TRY(visit(each.catalog, each.entry));
    }
    return {};
  };
  TARN_TRY(visit_dropped());
  for (store::EntryId after{};;) {
    const auto page = TARN_TRY(backend_.store.Read(
        [&](store::Transaction& tx) { return store::TablesAfter(tx, after, kTablesAtOnce); }));
    if (page.empty()) return visit_dropped();
    for (const store::TableStanding& table : page) TARN_TRY(visit(table.catalog, table.entry));
    after = page.back().entry.id;
  }
}

// What seems to be missing may only have been replaced, by that table's own upkeep.
Status Borrowings::Refresh(const Catalog& catalog, store::EntryRecord record, Seen& seen,
                           const Proceed& proceed) const {
  for (int look = 0; look < kMaxLooks; ++look) {
    Seen after{.version = record.version};
    // It may have let go of what it borrowed, and only a fresh look would show that.
    const bool whole =
        TARN_TRY(Look(catalog, record, seen.borrowed.empty() ? seen : Seen(), after, proceed));
    if (!whole) {
      const auto latest = TARN_TRY(backend_.store.Read(
          [&](store::Transaction& tx) { return LiveOrDropped(tx, record.id); }));
      if (latest && latest->version != record.version) {
        record = *latest;
        continue;
      }
      after.snapshots.clear();
      after.borrowed.append_range(seen.borrowed);
      std::ranges::sort(after.borrowed);
      after.borrowed.erase(std::ranges::unique(after.borrowed).begin(), after.borrowed.end());
    }
    seen = std::move(after);
    return {};
  }
  return Fail(ErrorCode::kOverloaded, "Another table changes too fast to see which files it uses");
}

Result<bool> Borrowings::Look(const Catalog& catalog, const store::EntryRecord& record,
                              const Seen& before, Seen& after, const Proceed& proceed) const {
  Result<Metadata> metadata =
      ReadMetadataFile(backend_.files, catalog, EntryKind::kTable, record.metadata_location);
  if (!metadata && IsRefusal(metadata.error().code)) return false;
  if (!metadata) return std::unexpected(metadata.error());

  std::vector<Location> own;
  for (const std::string& folder : FoldersOf(*metadata)) {
    if (auto location = catalog.fence.Admit(folder)) own.push_back(*std::move(location));
  }
  const auto was_seen = [&](iceberg::SnapshotId id) {
    return std::ranges::binary_search(before.snapshots, id);
  };
  auto& snapshots = std::get<iceberg::TableMetadata>(*metadata).snapshots;
  for (const auto& snapshot : snapshots) after.snapshots.push_back(snapshot->id);
  std::ranges::sort(after.snapshots);
  std::erase_if(snapshots, [&](const auto& snapshot) { return was_seen(snapshot->id); });

  FileNames borrowed;
  const auto note = [&](const Location& file) {
    const auto has_it = [&](const Location& folder) { return folder.Contains(file); };
    if (std::ranges::none_of(own, has_it)) borrowed.emplace(file.name());
    return Status();
  };
  const Walk walk{
      .may_read =
          [&](const Location& /*file*/) { return proceed().transform([] { return true; }); },
      .visit = note,
      .live_only = true,
      .fenced_off = [&](std::string_view path) { borrowed.insert(LastSegment(path)); },
      .is_known =
          [&](const iceberg::ManifestFile& listed) {
            return was_seen(iceberg::SnapshotId{listed.added_snapshot_id});
          }};
  const Blind blind =
      TARN_TRY(WalkFiles(backend_.files, catalog, *metadata, record.metadata_location, walk));
  after.borrowed.assign_range(borrowed);
  return blind.missing == 0 && blind.unreadable == 0;
}

}  // namespace tarn::catalog
