#include "catalog/creator.h"

#include <algorithm>
#include <utility>

#include "catalog/location_rights.h"
#include "catalog/locations.h"
#include "catalog/metadata_files.h"
#include "catalog/resolve.h"

namespace tarn::catalog {
namespace {

EntryKind KindOfNew(const NewEntry& entry) {
  return std::holds_alternative<iceberg::TableDefinition>(entry.definition) ? EntryKind::kTable
                                                                            : EntryKind::kView;
}

bool HasBeenAt(const Entry& entry, const std::string& file) {
  const auto* table = std::get_if<iceberg::TableMetadata>(&entry.metadata);
  return entry.record.metadata_location == file ||
         (table != nullptr && std::ranges::any_of(table->metadata_log, [&](const auto& earlier) {
            return *earlier.file == file;
          }));
}

}  // namespace

template <class Prepare>
Result<EntryPtr> Creator::Add(const Call& call, EntryKind kind, const EntryName& name,
                              std::string_view verb, const Prepare& prepare) {
  const auto run = [&]() -> Result<EntryPtr> {
    const auto guard = entries_.Lock(call, name);
    std::vector<Revision> revisions;
    revisions.push_back(TARN_TRY(prepare()));
    const Change change{
        .action = ActionOn(kind, verb), .name = name, .detail = revisions.front().file};
    const auto record = [&](store::Transaction& tx) -> Status {
      TARN_TRY(journal_.Log(tx, call, change));
      return journal_.KeepReceipt(tx, call, change.detail);
    };
    return TARN_TRY(publisher_.Publish(call, std::move(revisions), record)).front();
  };
  return journal_.Once(call, run, [&](const std::string& file) {
    return entries_.LoadSince(call, kind, name, file);
  });
}

Result<EntryPtr> Creator::Create(const Call& call, const NewEntry& entry) {
  return Add(call, KindOfNew(entry), entry.name, "create", [&]() -> Result<Revision> {
    Metadata metadata = TARN_TRY(Build(call, entry));
    std::string file = TARN_TRY(NextMetadataFile(metadata, ""));
    return Revision{.name = entry.name,
                    .metadata = std::move(metadata),
                    .file = std::move(file),
                    .fresh = !entry.location};
  });
}

Result<Metadata> Creator::Stage(const Call& call, NewEntry entry) const {
  const std::string now = FormatTimestamp(backend_.clock.Now());
  std::visit([&](auto& each) { each.properties.try_emplace("created-at", now); }, entry.definition);
  Metadata metadata = TARN_TRY(Build(call, entry));
  const std::vector<Location> folders =
      TARN_TRY(AdmitLocations(backend_.files, *call.catalog, metadata));
  // The commit would be refused too, but only after the engine had written its files there.
  LocationChoice choice{.folders = folders};
  if (!entry.location) choice.given = folders.front();
  TARN_TRY(backend_.store.Read(
      [&](store::Transaction& tx) { return RequireRightToChoose(backend_, tx, call, choice); }));
  return metadata;
}

Result<EntryPtr> Creator::Register(const Call& call, const Registration& registration) {
  Result<EntryPtr> added = Add(call, registration.kind, registration.name, "register",
                               [&] { return Adopt(call, registration); });
  if (!registration.repeatable || !FailedWith(added, ErrorCode::kAlreadyExists)) return added;
  Result<EntryPtr> existing = entries_.Load(call, registration.kind, registration.name);
  const bool settled =
      existing ? HasBeenAt(**existing, registration.file) : !IsRefusal(existing.error().code);
  return settled ? existing : added;
}

Result<Metadata> Creator::Build(const Call& call, const NewEntry& entry) const {
  Place place = TARN_TRY(FindPlace(backend_, call, KindOfNew(entry), entry.name));
  std::string location = entry.location.value_or(place.location);
  const Timestamp now = backend_.clock.Now();
  if (const auto* table = std::get_if<iceberg::TableDefinition>(&entry.definition)) {
    return iceberg::NewTable(*table, std::move(location), std::move(place.uuid), now);
  }
  return iceberg::NewView(std::get<iceberg::ViewDefinition>(entry.definition), std::move(location),
                          std::move(place.uuid), now);
}

Result<std::optional<FoundEntry>> Creator::Replaced(store::Transaction& tx, const Call& call,
                                                    const Registration& registration) const {
  const auto& [kind, name, file, overwrite, repeatable] = registration;
  const Resolver resolver(backend_, tx, call);
  std::optional<FoundEntry> replaced;
  if (const auto vacancy = resolver.Vacancy(kind, name, access::kTablesRegister); !vacancy) {
    const auto other = TARN_TRY(resolver.Trace(name)).record;
    if (!overwrite || !FailedWith(vacancy, ErrorCode::kAlreadyExists) || !other ||
        other->kind != kind) {
      return std::unexpected(vacancy.error());
    }
    TARN_TRY(resolver.Entry(kind, name, access::kTablesUpdate));
    replaced = TARN_TRY(resolver.Entry(kind, name, access::kTablesUpdateData));
  }
  const Location location = TARN_TRY(call.catalog->fence.Admit(file));
  TARN_TRY(RequireRightToRead(backend_, tx, call, location));
  return replaced;
}

Result<Revision> Creator::Adopt(const Call& call, const Registration& registration) const {
  std::optional<FoundEntry> base = TARN_TRY(backend_.store.Read(
      [&](store::Transaction& tx) { return Replaced(tx, call, registration); }));
  Metadata metadata = TARN_TRY(
      ReadMetadataFile(backend_.files, *call.catalog, registration.kind, registration.file));
  return Revision{.name = registration.name,
                  .base = std::move(base),
                  .metadata = std::move(metadata),
                  .file = registration.file,
                  .registered = true};
}

}  // namespace tarn::catalog
