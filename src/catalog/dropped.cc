#include "catalog/dropped.h"

#include <algorithm>
#include <utility>

#include "catalog/metadata_files.h"
#include "catalog/reach.h"
#include "store/pruning.h"
#include "store/purges.h"

namespace tarn::catalog {
namespace {

// In a cloud, each costs a request.
constexpr int kFilesCheckedByRestore = 200;

std::unexpected<Error> FilesAreGone(const store::DroppedRecord& dropped, std::string_view what) {
  return Invalid(
      "Cannot restore {}: its files are gone, as when an engine purges a table by itself. {}",
      Display(NameOf(dropped)), what);
}

}  // namespace

access::Scope ScopeOf(const Catalog& catalog, const store::DroppedRecord& dropped) {
  return {
      .project = catalog.project, .namespaces = dropped.namespace_ids, .entry = dropped.entry.id};
}

EntryName NameOf(const store::DroppedRecord& dropped) {
  return {.space = dropped.space, .name = dropped.entry.name};
}

Status EndRetention(store::Transaction& tx, const store::DroppedRecord& dropped) {
  if (dropped.purge) {
    store::PurgeRecord purge{.catalog = dropped.catalog,
                             .table = Display(NameOf(dropped)),
                             .metadata_location = dropped.entry.metadata_location};
    purge.locations = TARN_TRY(store::LocationsOfDropped(tx, dropped.entry.id));
    TARN_TRY(store::InsertPurge(tx, purge, dropped.dropped));
  }
  return store::ForgetDropped(tx, dropped.entry.id);
}

Status EndExpiredRetentions(const Backend& backend, const std::stop_token& stop) {
  const Timestamp now = backend.clock.Now();
  const auto step = [&](store::Transaction& tx, std::int64_t limit) -> Result<std::int64_t> {
    const auto expired = TARN_TRY(store::ExpiredDropped(tx, now, limit));
    for (const store::DroppedRecord& dropped : expired) TARN_TRY(EndRetention(tx, dropped));
    return std::ssize(expired);
  };
  return store::PruneInSteps(backend.store, "dropped", stop, step);
}

Result<Dropped::Page> Dropped::List(const Call& call, std::optional<std::int64_t> from) const {
  Page page;
  page.records = TARN_TRY(backend_.store.Read([&](store::Transaction& tx) {
    return store::ListDropped(tx, call.catalog->id, from.value_or(INT64_MAX), kDroppedPageSize);
  }));
  if (std::ssize(page.records) == kDroppedPageSize) page.next = page.records.back().number;
  std::erase_if(page.records, [&](const store::DroppedRecord& dropped) {
    return !backend_.authorizer.Allows(call.caller, access::kTablesGet,
                                       ScopeOf(*call.catalog, dropped));
  });
  return page;
}

Result<EntryName> Dropped::Restore(const Call& call, store::EntryId id,
                                   const std::optional<EntryName>& as) {
  const store::DroppedRecord dropped = TARN_TRY(backend_.store.Read([&](store::Transaction& tx) {
    return Find(tx, call, id, {access::kTablesDelete, access::kTablesGet, access::kTablesGetData});
  }));
  EntryName name = as.value_or(NameOf(dropped));
  TARN_TRY(ValidateName(name));
  std::vector<Revision> revisions(1);
  revisions.front() = {.name = name,
                       .file = dropped.entry.metadata_location,
                       .registered = true,
                       .revived = dropped.entry};
  revisions.front().metadata = TARN_TRY(ReadWhole(*call.catalog, dropped));

  const NamespacePath space = TARN_TRY(backend_.store.Read(
      [&](store::Transaction& tx) { return Resolver(backend_, tx, call).Trace(name.space); }));
  if (space.depth() < name.space.size()) TARN_TRY(namespaces_.Create(call, name.space, {}));

  const auto guard = entries_.Lock(call, name);
  TARN_TRY(publisher_.Publish(call, std::move(revisions), [&](store::Transaction& tx) {
    return journal_.Log(tx, call,
                        {.action = ActionOn(dropped.entry.kind, "restore"),
                         .name = name,
                         .detail = dropped.entry.metadata_location});
  }));
  return name;
}

Status Dropped::Forget(const Call& call, store::EntryId id) {
  const bool purge = TARN_TRY(backend_.store.Write([&](store::Transaction& tx) -> Result<bool> {
    const store::DroppedRecord dropped = TARN_TRY(Find(tx, call, id, {access::kTablesDelete}));
    TARN_TRY(journal_.Log(tx, call,
                          {.action = ActionOn(dropped.entry.kind, "forget"),
                           .name = NameOf(dropped),
                           .detail = dropped.entry.metadata_location,
                           .scope = ScopeOf(*call.catalog, dropped)}));
    TARN_TRY(EndRetention(tx, dropped));
    return dropped.purge;
  }));
  if (purge) janitor_.RunNow();
  return {};
}

Result<store::DroppedRecord> Dropped::Find(
    store::Transaction& tx, const Call& call, store::EntryId id,
    std::initializer_list<access::Permission> permissions) const {
  std::optional<store::DroppedRecord> dropped = TARN_TRY(store::FindDropped(tx, id));
  if (dropped && dropped->catalog != call.catalog->id) dropped.reset();
  const access::Scope scope =
      dropped ? ScopeOf(*call.catalog, *dropped) : access::Scope{.project = call.catalog->project};
  const std::string described = fmt::format("dropped table or view {}", std::to_underlying(id));
  for (const access::Permission& permission : permissions) {
    TARN_TRY(backend_.authorizer.Require(call.caller, permission, scope, described));
  }
  if (!dropped) return Fail(ErrorCode::kNotFound, "There is no {}", described);
  return *std::move(dropped);
}

// Looks for the current snapshot's manifests, and for the first of its files.
Result<Metadata> Dropped::ReadWhole(const Catalog& catalog,
                                    const store::DroppedRecord& dropped) const {
  const std::string& file = dropped.entry.metadata_location;
  Result<Metadata> metadata = ReadMetadataFile(backend_.files, catalog, dropped.entry.kind, file);
  if (FailedWith(metadata, ErrorCode::kNotFound)) return FilesAreGone(dropped, "Missing: " + file);
  if (!metadata || KindOf(*metadata) != EntryKind::kTable) return metadata;

  const auto& table = std::get<iceberg::TableMetadata>(*metadata);
  iceberg::TableMetadata head{.snapshots = table.snapshots};
  std::erase_if(head.snapshots,
                [id = CurrentSnapshotId(table)](const auto& each) { return each->id != id; });
  int checked = 0;
  const auto check = [&](const Location& each) -> Status {
    if (++checked > kFilesCheckedByRestore) return {};
    const Result<bool> exists = backend_.files.Exists(each);
    if (exists == false) return FilesAreGone(dropped, "Missing: " + each.uri());
    return {};
  };
  const Walk walk{.may_read = AnyFile, .visit = check, .live_only = true};
  const Blind blind = TARN_TRY(WalkFiles(backend_.files, catalog, head, file, walk));
  if (blind.missing > 0) return FilesAreGone(dropped, "Its current snapshot lacks manifests");
  return metadata;
}

}  // namespace tarn::catalog
