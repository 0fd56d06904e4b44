#include "catalog/entries.h"

#include <utility>

#include "base/metrics.h"
#include "catalog/metadata_files.h"

namespace tarn::catalog {
namespace {

const metrics::Counter kCacheMisses("tarn_cache_misses_total",
                                    "Tables and views read from their files into the cache");

}  // namespace

Result<EntryPtr> Entries::Load(const Call& call, EntryKind kind, const EntryName& name) {
  if (EntryPtr entry = Cached(call, kind, name)) {
    if (TARN_TRY(IsThere(backend_.files, entry->file))) return entry;
  }
  // A commit or a purge may just have removed that file, which only the lock can rule out.
  const auto guard = Lock(call, name);
  EntryPtr entry = TARN_TRY(LoadLocked(call, kind, name));
  if (TARN_TRY(IsThere(backend_.files, entry->file))) return entry;
  // Or else another server's.
  if (TARN_TRY(Resolve(call, kind, name)).record.metadata_location ==
      entry->record.metadata_location) {
    return MissingMetadataFile(entry->record.metadata_location);
  }
  Forget(call, std::span(&name, 1));
  return LoadLocked(call, kind, name);
}

EntryPtr Entries::LoadIfCached(const Call& call, EntryKind kind, const EntryName& name,
                               std::chrono::steady_clock::time_point asked) {
  EntryPtr entry = Cached(call, kind, name);
  if (!entry || entry->file_seen.load() > asked) return entry;
  const auto now = std::chrono::steady_clock::now();
  if (!backend_.files.KnownToExist(entry->file)) return nullptr;
  entry->file_seen = now;
  return entry;
}

Status Entries::RequireExists(const Call& call, EntryKind kind, const EntryName& name) {
  TARN_TRY(Resolve(call, kind, name));
  return {};
}

Result<EntryPtr> Entries::LoadSince(const Call& call, EntryKind kind, const EntryName& name,
                                    const std::string& file) {
  Result<EntryPtr> latest = Load(call, kind, name);
  if (latest && (*latest)->record.metadata_location == file) return latest;
  Result<EntryPtr> then =
      FailedWith(latest, ErrorCode::kForbidden)
          ? latest
          : Read(*call.catalog, {.record = {.kind = kind, .metadata_location = file}});
  if (latest && (!then || UuidOf((*then)->metadata) == UuidOf((*latest)->metadata))) return latest;
  if (then) return then;
  // Not a refusal, which would tell the client that the call never took effect.
  return Fail(ErrorCode::kCommitUnknown,
              "The request succeeded earlier, but {} cannot be loaded now", Display(name));
}

KeyedMutex::Guard Entries::Lock(const Call& call, std::span<const EntryName> names) {
  std::vector<std::string> keys;
  for (const EntryName& name : names) keys.push_back(call.catalog->KeyOf(name));
  return names_.Lock(std::move(keys));
}

Result<EntryPtr> Entries::LoadLocked(const Call& call, EntryKind kind, const EntryName& name) {
  if (EntryPtr entry = Cached(call, kind, name)) return entry;
  const EntryCache::Moment since = cache_.Now();
  EntryPtr entry = TARN_TRY(ReadCurrent(call, kind, name));
  kCacheMisses.Add();
  cache_.Set({{.key = call.catalog->KeyOf(name), .entry = entry}}, since);
  return entry;
}

void Entries::Forget(const Call& call, std::span<const EntryName> names) {
  std::vector<EntryCache::Item> items;
  for (const EntryName& name : names) items.push_back({.key = call.catalog->KeyOf(name)});
  cache_.Set(std::move(items), cache_.Now());
}

EntryPtr Entries::Cached(const Call& call, EntryKind kind, const EntryName& name) {
  EntryPtr entry = cache_.Find(call.catalog->KeyOf(name));
  if (!entry || entry->record.kind != kind) return nullptr;
  // A stranger goes the way of a miss, and is refused there like anyone who names nothing.
  return backend_.authorizer.Allows(call.caller, access::kTablesGet, entry->scope) ? entry
                                                                                   : nullptr;
}

Result<FoundEntry> Entries::Resolve(const Call& call, EntryKind kind, const EntryName& name) {
  return backend_.store.Read([&](store::Transaction& tx) {
    return Resolver(backend_, tx, call).Entry(kind, name, access::kTablesGet);
  });
}

// Another server's commit may remove the file between the two steps.
Result<EntryPtr> Entries::ReadCurrent(const Call& call, EntryKind kind, const EntryName& name) {
  for (FoundEntry found = TARN_TRY(Resolve(call, kind, name));;) {
    const std::string file = found.record.metadata_location;
    Result<EntryPtr> entry = Read(*call.catalog, std::move(found));
    if (!FailedWith(entry, ErrorCode::kNotFound)) return entry;
    found = TARN_TRY(Resolve(call, kind, name));
    if (found.record.metadata_location == file) return entry;
  }
}

Result<EntryPtr> Entries::Read(const Catalog& catalog, FoundEntry found) {
  const store::EntryRecord& record = found.record;
  Location file = TARN_TRY(catalog.fence.Admit(record.metadata_location));
  Result<Metadata> read =
      ReadMetadataFile(backend_.files, catalog, record.kind, record.metadata_location);
  // The file was valid when the store came to point at it, so this is no fault of the caller's.
  if (FailedWith(read, ErrorCode::kInvalidArgument)) {
    return Fail(ErrorCode::kIo, "{}", read.error().message);
  }
  Metadata metadata = TARN_TRY(std::move(read));
  SharedBytes json = SerializeMetadata(metadata);
  return std::make_shared<const Entry>(std::move(found.record), std::move(found.scope),
                                       std::move(file), std::move(metadata), std::move(json));
}

}  // namespace tarn::catalog
