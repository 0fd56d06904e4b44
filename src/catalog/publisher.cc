#include "catalog/publisher.h"

#include <chrono>
#include <tuple>
#include <utility>

#include "base/log.h"
#include "base/on_exit.h"
#include "catalog/location_rights.h"
#include "catalog/locations.h"
#include "catalog/metadata_files.h"
#include "catalog/purge.h"
#include "catalog/resolve.h"
#include "store/dropped.h"
#include "store/locations.h"
#include "store/upkeep_policies.h"

namespace tarn::catalog {
namespace {

// A commit that has the server to itself builds its transaction while its file is being synced.
// That holds the store, so the file must be small and the wait is short.
constexpr std::size_t kMaxOverlappedBytes = 1 * kMiB;
constexpr std::chrono::milliseconds kPatienceWithSyncs{2};

}  // namespace

struct Publisher::Staged {
  Revision revision;
  Location file;
  std::vector<Location> folders;
  SharedBytes json;
  bool written = false;
  FoundEntry swapped;
};

Result<std::vector<EntryPtr>> Publisher::Publish(const Call& call, std::vector<Revision> revisions,
                                                 const store::Store::Work& record) {
  std::vector<Staged> staged;
  std::vector<EntryName> names;
  for (Revision& revision : revisions) {
    std::vector<Location> folders;
    if (revision.moves) {
      folders = TARN_TRY(AdmitLocations(backend_.files, *call.catalog, revision.metadata));
    }
    Location file = TARN_TRY(call.catalog->fence.Admit(revision.file));
    SharedBytes json = SerializeMetadata(revision.metadata);
    names.push_back(revision.name);
    staged.emplace_back(std::move(revision), std::move(file), std::move(folders), std::move(json));
  }

  // Unless the cache is told of a success, it must not go on vouching for the old versions.
  const OnExit forget([&] { entries_.Forget(call, names); });
  const EntryCache::Moment since = entries_.Now();
  if (const Status swapped = WriteAndSwap(call, staged, record); !swapped) {
    if (swapped.error().code != ErrorCode::kCommitUnknown) RemoveFiles(staged);
    return std::unexpected(swapped.error());
  }

  std::vector<EntryPtr> published;
  std::vector<EntryCache::Item> items;
  for (Staged& each : staged) {
    published.push_back(std::make_shared<const Entry>(
        std::move(each.swapped.record), std::move(each.swapped.scope), std::move(each.file),
        std::move(each.revision.metadata), std::move(each.json)));
    items.push_back({.key = call.catalog->KeyOf(each.revision.name), .entry = published.back()});
  }
  entries_.Remember(std::move(items), since);
  names.clear();
  return published;
}

Status Publisher::WriteAndSwap(const Call& call, std::span<Staged> staged,
                               const store::Store::Work& record) {
  const bool alone = publishing_++ == 0 && staged.size() == 1;
  const OnExit leave([this] { --publishing_; });
  storage::Syncs syncs;
  for (Staged& each : staged) {
    if (each.revision.registered) {
      TARN_TRY(backend_.files.MakeDurable(each.file));
      continue;
    }
    // Checked again with the swap, but by then the file would be in the other table's folder.
    const bool nobodys = each.revision.fresh && each.folders.size() == 1;
    if (each.revision.moves && !nobodys && !call.caller.is_administrator()) {
      TARN_TRY(backend_.store.Read(
          [&](store::Transaction& tx) { return RequireRightToMove(tx, call, each); }));
    }
    if (alone && each.json->size() <= kMaxOverlappedBytes) {
      syncs = TARN_TRY(BeginMetadataFile(backend_.files, each.file, *each.json));
    } else {
      TARN_TRY(WriteMetadataFile(backend_.files, each.file, *each.json));
    }
    each.written = true;
  }
  return WriteAfter(syncs, [&](store::Transaction& tx) -> Status {
    for (Staged& each : staged) TARN_TRY(Swap(tx, call, each));
    return record(tx);
  });
}

// Commits `work` only after the syncs have succeeded.
Status Publisher::WriteAfter(storage::Syncs& syncs, const store::Store::Work& work) {
  if (syncs.empty()) return backend_.store.Write(work);
  if (syncs_were_late_) {
    syncs_were_late_ = !syncs.EndWithin(kPatienceWithSyncs);
  } else {
    bool late = false;
    Status written = backend_.store.Write([&](store::Transaction& tx) -> Status {
      TARN_TRY(work(tx));
      late = !syncs.EndWithin(kPatienceWithSyncs);
      return late ? Fail(ErrorCode::kIo, "The metadata file is not durable yet") : syncs.Finish();
    });
    if (!late) {
      std::ignore = syncs.Finish();  // Even after a refusal, so that their threads are free again.
      return written;
    }
    syncs_were_late_ = true;
  }
  TARN_TRY(syncs.Finish());
  return backend_.store.Write(work);
}

Result<NamespacePath> Publisher::Vacancy(store::Transaction& tx, const Call& call,
                                         const Revision& revision) const {
  return Resolver(backend_, tx, call)
      .Vacancy(KindOf(revision.metadata), revision.name,
               revision.registered ? access::kTablesRegister : access::kTablesCreate);
}

Status Publisher::RequireRightToMove(store::Transaction& tx, const Call& call,
                                     const Staged& staged) const {
  const Revision& revision = staged.revision;
  if (revision.revived) {
    return RequireRightToReturn(backend_, tx, call, revision.revived->id,
                                UuidOf(revision.metadata));
  }
  LocationChoice choice{.folders = staged.folders};
  if (revision.base) {
    choice.chooser = revision.base->record.id;
  } else {
    const NamespacePath space = TARN_TRY(Vacancy(tx, call, revision));
    const std::string given = TARN_TRY(
        DefaultLocation(tx, *call.catalog, space, revision.name.name, UuidOf(revision.metadata)));
    if (const Result<Location> real = call.catalog->fence.Admit(given)) choice.given = *real;
  }
  return RequireRightToChoose(backend_, tx, call, choice);
}

Result<store::EntryRecord> Publisher::Insert(store::Transaction& tx, const Revision& revision,
                                             store::NamespaceId space) const {
  const Timestamp now = backend_.clock.Now();
  store::EntryRecord record = revision.revived.value_or(store::EntryRecord{
      .kind = KindOf(revision.metadata), .metadata_location = revision.file, .created = now});
  record.namespace_id = space;
  record.name = revision.name.name;
  if (!revision.revived) {
    record.id = TARN_TRY(store::InsertEntry(tx, record, now));
    return record;
  }
  // It may have been restored, changed and dropped again since it was read.
  const auto dropped = TARN_TRY(store::FindDropped(tx, record.id));
  if (!dropped || dropped->entry.version != record.version) {
    return Fail(ErrorCode::kNotFound, "{} has been restored or forgotten meanwhile",
                revision.revived->name);
  }
  ++record.version;
  TARN_TRY(store::ReviveEntry(tx, record, now));
  return record;
}

Status Publisher::Swap(store::Transaction& tx, const Call& call, Staged& staged) const {
  const Revision& revision = staged.revision;
  const Timestamp now = backend_.clock.Now();
  store::EntryRecord& record = staged.swapped.record;
  if (revision.moves && !call.caller.is_administrator())
    TARN_TRY(RequireRightToMove(tx, call, staged));
  if (revision.registered) {
    TARN_TRY(RequireNotBeingPurged(tx, staged.folders));
    // A whole purge may have run since the file was read.
    if (!TARN_TRY(IsThere(backend_.files, staged.file))) return MissingMetadataFile(revision.file);
  }
  if (revision.base) {
    if (!TARN_TRY(store::SwapMetadata(tx, revision.base->record, revision.file, now))) {
      return Fail(ErrorCode::kCommitConflict, "Cannot commit {}: it changed meanwhile",
                  Display(revision.name));
    }
    staged.swapped = *revision.base;
    record.metadata_location = revision.file;
    ++record.version;
  } else {
    const NamespacePath space = TARN_TRY(Vacancy(tx, call, revision));
    record = TARN_TRY(Insert(tx, revision, space.last()));
    staged.swapped.scope = EntryPath{space, record}.scope();
  }
  for (const Location& folder : staged.folders) {
    TARN_TRY(store::ClaimLocation(tx, record.id, folder.uri()));
  }
  if (revision.moves) TARN_TRY(store::SetEntryUuid(tx, record.id, UuidOf(revision.metadata)));
  if (AsksForUpkeep(revision.metadata)) TARN_TRY(store::MarkManaged(tx, record.id));
  return {};
}

void Publisher::RemoveFiles(std::span<const Staged> staged) {
  for (const Staged& each : staged) {
    if (!each.written) continue;
    if (const Status removed = backend_.files.Remove(each.file); !removed) {
      LogWarning("an unused metadata file stays: {}", removed.error().message);
    }
  }
}

}  // namespace tarn::catalog
