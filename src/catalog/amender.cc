#include "catalog/amender.h"

#include <utility>

#include "base/crypto.h"
#include "base/text.h"
#include "catalog/draft.h"
#include "catalog/location_rights.h"
#include "catalog/locations.h"
#include "catalog/metadata_cleanup.h"
#include "catalog/metadata_files.h"
#include "catalog/race.h"

namespace tarn::catalog {
namespace {

constexpr std::size_t kTagDigestBytes = 4;

bool FollowsFile(const Metadata& metadata, std::string_view file) {
  const auto& log = std::get<iceberg::TableMetadata>(metadata).metadata_log;
  return !log.empty() && *log.back().file == file;
}

}  // namespace

// The digest tells versions apart that a restored backup gave the same numbers.
std::string VersionTag(const store::EntryRecord& record) {
  return fmt::format("{}-{}-{}", std::to_underlying(record.id), record.version,
                     Hex(Sha256(record.metadata_location).substr(0, kTagDigestBytes)));
}

struct Amender::Step {
  const Call& call;
  const EntryName& name;
  EntryPtr base;
  bool tagged;

  std::string Subject() const { return Describe(base->record.kind, name); }
};

Result<EntryPtr> Amender::Amend(const Call& call, EntryKind kind, const EntryName& name,
                                const std::optional<std::string>& tag, const Plan& plan) {
  Result<EntryPtr> result = UntilSwapped([&](bool& lost) {
    Result<EntryPtr> outcome = Attempt(call, kind, name, tag, plan);
    lost = FailedWith(outcome, ErrorCode::kCommitConflict) && backend_.store.peers().shared();
    return outcome;
  });
  if (result || !IsRefusal(result.error().code)) return result;
  // On a refusal the client deletes its file, which the first copy has made part of the table.
  if (const auto file = TARN_TRY(journal_.FindLanded(call))) {
    return entries_.LoadSince(call, kind, name, *file);
  }
  return FailedWith(result, ErrorCode::kCommitConflict) ? StaleTag(Describe(kind, name)) : result;
}

Result<EntryPtr> Amender::Attempt(const Call& call, EntryKind kind, const EntryName& name,
                                  const std::optional<std::string>& tag, const Plan& plan) {
  const auto guard = entries_.Lock(call, name);
  EntryPtr base = TARN_TRY(entries_.LoadLocked(call, kind, name));
  const Step step{.call = call, .name = name, .base = std::move(base), .tagged = tag.has_value()};
  TARN_TRY(Require(step, access::kTablesUpdate));
  if (tag && *tag != VersionTag(step.base->record)) return StaleTag(step.Subject());
  const Amendment amendment = TARN_TRY(plan(*step.base));
  return std::visit([&](const auto& each) { return Apply(step, each); }, amendment);
}

Result<EntryPtr> Amender::Apply(const Step& step, const Repoint& repoint) {
  const auto& [call, name, base, tagged] = step;
  TARN_TRY(Require(step, access::kTablesUpdateData));
  if (base->record.kind != EntryKind::kTable) return Invalid("{} is a view", Display(name));
  if (!tagged && !repoint.previous_file) {
    return Invalid(
        "A new metadata_location needs If-Match with the table's etag, or "
        "previous_metadata_location: without either it could undo another writer's commit");
  }
  const bool built_on_other = repoint.previous_file.value_or(base->record.metadata_location) !=
                              base->record.metadata_location;
  if (!tagged && built_on_other) return StaleTag(step.Subject());

  const Location file = TARN_TRY(call.catalog->fence.Admit(repoint.file));
  TARN_TRY(backend_.store.Read(
      [&](store::Transaction& tx) { return RequireRightToRead(backend_, tx, call, file); }));
  Metadata next =
      TARN_TRY(ReadMetadataFile(backend_.files, *call.catalog, EntryKind::kTable, repoint.file));
  // A client whose refresh failed halfway holds a new tag beside old metadata. One that only echoes
  // the previous file that it was shown has a file that does not follow it.
  if (built_on_other && FollowsFile(next, *repoint.previous_file)) return StaleTag(step.Subject());
  const std::string& uuid = UuidOf(base->metadata);
  if (!uuid.empty() && !EqualsIgnoringAsciiCase(UuidOf(next), uuid)) {
    return Invalid("{} is of another table: its UUID is `{}`, and that of {} is `{}`", repoint.file,
                   UuidOf(next), Display(name), uuid);
  }
  const bool moves = !SameLocations(base->metadata, next) || UuidOf(next) != uuid;
  return Publish(call, {.name = name,
                        .base = FoundEntry{.record = base->record, .scope = base->scope},
                        .metadata = std::move(next),
                        .file = repoint.file,
                        .registered = true,
                        .moves = moves});
}

Result<EntryPtr> Amender::Apply(const Step& step, const Commit& commit) {
  for (const access::Permission& permission : PermissionsFor(commit)) {
    TARN_TRY(Require(step, permission));
  }
  Draft draft(step.name, step.base);
  TARN_TRY(draft.Apply(commit, backend_.clock.Now()));
  std::optional<Revision> revision = TARN_TRY(draft.Finish());
  if (!revision) return step.base;
  EntryPtr next = TARN_TRY(Publish(step.call, *std::move(revision)));
  DeleteExpiredMetadata(backend_, *step.call.catalog, *next, draft.expired_files());
  return next;
}

Status Amender::Require(const Step& step, const access::Permission& permission) const {
  return backend_.authorizer.Require(step.call.caller, permission, step.base->scope,
                                     step.Subject());
}

Result<EntryPtr> Amender::Publish(const Call& call, Revision revision) {
  const Change change{.action = ActionOn(KindOf(revision.metadata), "commit"),
                      .name = revision.name,
                      .detail = revision.file,
                      .unique = revision.registered};
  std::vector<Revision> revisions;
  revisions.push_back(std::move(revision));
  const auto record = [&](store::Transaction& tx) { return journal_.Log(tx, call, change); };
  return TARN_TRY(publisher_.Publish(call, std::move(revisions), record)).front();
}

}  // namespace tarn::catalog
