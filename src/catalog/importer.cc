#include "catalog/importer.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.h"
#include "catalog/locations.h"
#include "catalog/metadata_files.h"
#include "catalog/metadata_search.h"
#include "store/locations.h"
#include "store/namespaces.h"

namespace tarn::catalog {
namespace {

using ImportOutcome = ImportReport::Outcome;

Result<EntryName> PresentName(store::Transaction& tx, const store::EntryRecord& record) {
  NamespaceName space = TARN_TRY(store::NamespaceLevels(tx, record.namespace_id));
  return EntryName{.space = std::move(space), .name = record.name};
}

Result<std::vector<HeldEntry>> HeldIn(store::Transaction& tx, const Catalog& catalog) {
  std::vector<HeldEntry> held;
  for (store::ImportRecord& record : TARN_TRY(store::ListImports(tx, catalog.id))) {
    const auto entry = TARN_TRY(store::GetEntry(tx, record.entry));
    EntryName name{.space = record.space, .name = record.name};
    if (entry) name = TARN_TRY(PresentName(tx, *entry));
    held.push_back({.record = std::move(record), .name = std::move(name), .dropped = !entry});
  }
  return held;
}

// Whether the entry has stood still since its import, so that only the source can have removed its
// file, as `write.metadata.delete-after-commit.enabled` does.
Result<bool> IsLeftBehind(const Backend& backend, const store::EntryRecord& record,
                          const store::ImportRecord& import, const std::string& uuid) {
  const auto copies = TARN_TRY(
      backend.store.Read([&](store::Transaction& tx) { return store::RegistrationsOf(tx, uuid); }));
  return record.metadata_location == import.metadata_location &&
         std::ranges::contains(copies, record.id, &store::Claimant::entry);
}

struct FiledVersion {
  const Metadata& metadata;
  const Location& file;
};

Result<ImportOutcome> Reconcile(const Catalog& catalog, FiledVersion ours,
                                const std::optional<store::ImportRecord>& import,
                                FiledVersion theirs) {
  const auto conflict = [](std::string_view why) {
    return Fail(ErrorCode::kCommitConflict, "{}", why);
  };
  if (ours.file == theirs.file) return ImportOutcome::kUnchanged;
  const auto was_imported = [&](const Location& version) {
    return import && catalog.fence.Admit(import->metadata_location) == version;
  };
  if (was_imported(theirs.file) || EarlierFiles(catalog, ours.metadata).contains(theirs.file)) {
    return ImportOutcome::kAhead;
  }
  // A table of format 1 may get its UUID late.
  const std::string& uuid = UuidOf(ours.metadata);
  if (!EqualsIgnoringAsciiCase(uuid, UuidOf(theirs.metadata)) && !(uuid.empty() && import)) {
    return conflict("Tarn has another of that name, with another UUID");
  }
  if (!import) return conflict("It is Tarn's own, and the source has a version that Tarn has not");
  if (EarlierFiles(catalog, theirs.metadata).contains(ours.file)) return ImportOutcome::kFollowed;
  if (!was_imported(ours.file)) return conflict("Both the source and Tarn have changed it");
  if (LastUpdated(theirs.metadata) < LastUpdated(ours.metadata)) {
    return conflict("The source has an older version than the one that was imported");
  }
  return ImportOutcome::kFollowed;
}

}  // namespace

Result<ImportReport> Importer::ImportNamespace(const Call& call, Namespace space, Run run) {
  TARN_TRY(ValidateName(space.name));
  const Result<Namespace> existing = namespaces_.Load(call, space.name);
  if (existing) return ImportReport{.outcome = ImportOutcome::kUnchanged};
  if (!FailedWith(existing, ErrorCode::kNoSuchNamespace)) return std::unexpected(existing.error());

  ImportReport report{.outcome = ImportOutcome::kImported};
  const auto location = space.properties.find(kNamespaceLocation);
  if (location != space.properties.end() && !call.catalog->fence.Admit(location->second)) {
    report.notes.push_back(
        fmt::format("without its location {}, which is not allowed", location->second));
    space.properties.erase(location);
  }
  if (run == Run::kReal) TARN_TRY(namespaces_.Create(call, space.name, space.properties));
  return report;
}

Result<ImportReport> Importer::ImportEntry(const Call& call, const ForeignEntry& source, Run run) {
  TARN_TRY(ValidateName(source.name));
  const Catalog& catalog = *call.catalog;
  const Location file = TARN_TRY(catalog.fence.Admit(source.file));
  Metadata theirs = TARN_TRY(ReadMetadataFile(backend_.files, catalog, source.kind, source.file));
  TARN_TRY(AdmitLocations(backend_.files, catalog, theirs));
  const EntryName name = TARN_TRY(backend_.store.Read(
      [&](store::Transaction& tx) { return LocalName(tx, call, source.name, UuidOf(theirs)); }));

  const auto guard = entries_.Lock(call, name);
  const EntryPath path = TARN_TRY(backend_.store.Read(
      [&](store::Transaction& tx) { return Resolver(backend_, tx, call).Trace(name); }));
  ImportReport report{.outcome = ImportOutcome::kImported};
  std::optional<FoundEntry> base;
  if (path.record) {
    const store::EntryRecord& record = *path.record;
    if (record.kind != source.kind) {
      return Fail(ErrorCode::kCommitConflict, "Tarn has {}", Describe(record.kind, name));
    }
    const auto import = TARN_TRY(backend_.store.Read(
        [&](store::Transaction& tx) { return store::FindImport(tx, record.id); }));
    // From the store's row and not the cache, since the swap will rest on that.
    const auto ours =
        ReadMetadataFile(backend_.files, catalog, record.kind, record.metadata_location);
    if (FailedWith(ours, ErrorCode::kNotFound) && import &&
        TARN_TRY(IsLeftBehind(backend_, record, *import, UuidOf(theirs)))) {
      report.outcome = ImportOutcome::kFollowed;
    } else {
      if (!ours) return std::unexpected(ours.error());
      const Location our_file = TARN_TRY(catalog.fence.Admit(record.metadata_location));
      report.outcome = TARN_TRY(Reconcile(catalog, {*ours, our_file}, import, {theirs, file}));
    }
    if (name != source.name) report.notes.push_back("here as " + Display(name));
    if (!import) report.notes.emplace_back("Tarn's own, so Tarn may delete its files");
    if (report.outcome != ImportOutcome::kFollowed) return report;
    base = {.record = record, .scope = path.scope()};
  }
  if (run == Run::kDry) return report;
  TARN_TRY(Publish(call, {.name = name,
                          .base = std::move(base),
                          .metadata = std::move(theirs),
                          .file = source.file,
                          .registered = true}));
  return report;
}

Result<std::vector<HeldEntry>> Importer::Held(const Call& call) const {
  return backend_.store.Read([&](store::Transaction& tx) { return HeldIn(tx, *call.catalog); });
}

Result<std::vector<HeldEntry>> Importer::HandOver(
    const Call& call, const std::optional<std::vector<std::string>>& names) {
  return backend_.store.Write([&](store::Transaction& tx) -> Result<std::vector<HeldEntry>> {
    std::vector<HeldEntry> held = TARN_TRY(HeldIn(tx, *call.catalog));
    if (names) {
      std::set<std::string> missing(names->begin(), names->end());
      std::erase_if(held, [&](const auto& each) { return !missing.contains(Display(each.name)); });
      for (const HeldEntry& each : held) missing.erase(Display(each.name));
      if (!missing.empty()) {
        return Fail(ErrorCode::kNotFound, "{} was not imported, or has been handed over already",
                    *missing.begin());
      }
    }
    for (const auto& [record, name, dropped] : held) {
      TARN_TRY(store::DeleteImport(tx, record.entry));
      TARN_TRY(
          journal_.Log(tx, call, {.action = ActionOn(record.kind, "hand-over"), .name = name}));
    }
    return held;
  });
}

Result<EntryName> Importer::LocalName(store::Transaction& tx, const Call& call,
                                      const EntryName& name, const std::string& uuid) const {
  auto copies = TARN_TRY(store::RegistrationsOf(tx, uuid));
  std::erase_if(copies, [&](const auto& copy) { return copy.catalog != call.catalog->id; });
  const auto named = TARN_TRY(Resolver(backend_, tx, call).Trace(name)).record;
  if (copies.empty() ||
      (named && std::ranges::contains(copies, named->id, &store::Claimant::entry))) {
    return name;
  }
  const store::EntryId first = std::ranges::min(copies, {}, &store::Claimant::entry).entry;
  return PresentName(tx, TARN_TRY(store::GetEntry(tx, first)).value());
}

Status Importer::Publish(const Call& call, Revision revision) {
  const EntryName name = revision.name;
  store::ImportRecord import{.catalog = call.catalog->id,
                             .kind = KindOf(revision.metadata),
                             .space = name.space,
                             .name = name.name,
                             .metadata_location = revision.file,
                             .imported = backend_.clock.Now()};
  const bool follows = revision.base.has_value();
  const auto record = [&](store::Transaction& tx) -> Status {
    const auto entry = TARN_TRY(Resolver(backend_, tx, call).Trace(name)).record;
    // A hand-over does not take the name's lock, nor does another server.
    if (!entry || entry->metadata_location != import.metadata_location ||
        (follows && !TARN_TRY(store::FindImport(tx, entry->id)))) {
      return Fail(ErrorCode::kCommitConflict, "It was renamed or handed over meanwhile");
    }
    import.entry = entry->id;
    TARN_TRY(store::PutImport(tx, import));
    return journal_.Log(tx, call,
                        {.action = ActionOn(import.kind, "import"),
                         .name = name,
                         .detail = import.metadata_location});
  };
  std::vector<Revision> revisions;
  revisions.push_back(std::move(revision));
  TARN_TRY(publisher_.Publish(call, std::move(revisions), record));
  return {};
}

}  // namespace tarn::catalog
