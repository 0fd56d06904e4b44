#include "api/iceberg_rest/entries.h"

#include "api/door/json.h"
#include "api/iceberg_rest/delegation.h"
#include "api/iceberg_rest/load_result.h"
#include "api/iceberg_rest/paging.h"
#include "base/log.h"
#include "base/text.h"
#include "iceberg/json/requests.h"
#include "snapshots/append_merge.h"

namespace tarn::api::rest {
namespace {

Result<Snapshots> ReadSnapshots(const Request& request) {
  if (request.kind == EntryKind::kView) return Snapshots::kAll;
  const std::string mode = request.exchange.request.Query("snapshots").value_or("all");
  if (EqualsIgnoringAsciiCase(mode, "all")) return Snapshots::kAll;
  if (EqualsIgnoringAsciiCase(mode, "refs")) return Snapshots::kRefs;
  return Invalid("snapshots must be all or refs, not `{}`", mode);
}

Result<catalog::EntryName> ReadNewName(const Request& request, JsonObject fields) {
  std::string name = TARN_TRY(fields.Required<std::string>("name"));
  return catalog::EntryName{.space = request.Namespace(), .name = std::move(name)};
}

Result<catalog::NamedCommit> ReadCommit(const Request& request) {
  const JsonBody body = TARN_TRY(JsonBody::Of(request.exchange));
  catalog::NamedCommit change{.name = request.Entry()};
  if (body.fields().Find("identifier") != nullptr) {
    const catalog::EntryName named = TARN_TRY(ReadIdentifier(body.fields(), "identifier"));
    const catalog::Catalog& catalog = *request.call.catalog;
    if (catalog.KeyOf(named) != catalog.KeyOf(change.name)) {
      return Invalid("The body is for {}, but the path is for {}", Display(named),
                     Display(change.name));
    }
  }
  if (request.kind == EntryKind::kTable) {
    change.commit = TARN_TRY(iceberg::ParseTableCommit(body.fields()));
  } else {
    change.commit = TARN_TRY(iceberg::ParseViewCommit(body.fields()));
  }
  return change;
}

// The entry exists by now, so a failure to vend must not make it seem otherwise.
Reply NewEntryReply(const Request& request, const catalog::EntryName& name,
                    Result<catalog::EntryPtr> added) {
  const catalog::EntryPtr entry = TARN_TRY(std::move(added));
  const Result<std::string> delegation = DelegationFor(request, name, entry->metadata);
  if (!delegation) LogWarning("{}", delegation.error().message);
  return LoadResult(request.exchange.request, *entry, Snapshots::kAll, delegation.value_or(""));
}

}  // namespace

Reply ListEntries(const Request& request) {
  const catalog::PageRequest page = TARN_TRY(ReadPage(request.exchange.request));
  const catalog::Listing listing = TARN_TRY(
      request.metastore.lister().Entries(request.call, request.Namespace(), request.kind, page));
  const boost::json::array space = ToJson(listing.space);
  boost::json::array identifiers;
  for (const std::string& name : listing.names) {
    identifiers.push_back({{"namespace", space}, {"name", name}});
  }
  return PageReply("identifiers", std::move(identifiers), listing);
}

Reply CreateEntry(const Request& request) {
  const JsonBody body = TARN_TRY(JsonBody::Of(request.exchange));
  const JsonObject fields = body.fields();
  catalog::NewEntry entry;
  entry.name = TARN_TRY(ReadNewName(request, fields));
  entry.location = TARN_TRY(fields.Optional<std::string>("location"));
  if (request.kind == EntryKind::kView) {
    entry.definition = TARN_TRY(iceberg::ParseViewDefinition(fields));
  } else {
    entry.definition = TARN_TRY(iceberg::ParseTableDefinition(fields));
    if (TARN_TRY(fields.Or("stage-create", false))) {
      const auto staged = TARN_TRY(request.metastore.creator().Stage(request.call, entry));
      return StagedResult(staged, TARN_TRY(DelegationFor(request, entry.name, staged)));
    }
  }
  return NewEntryReply(request, entry.name,
                       request.metastore.creator().Create(request.call, entry));
}

Reply RegisterEntry(const Request& request) {
  const JsonBody body = TARN_TRY(JsonBody::Of(request.exchange));
  catalog::Registration registration{.kind = request.kind};
  registration.name = TARN_TRY(ReadNewName(request, body.fields()));
  registration.file = TARN_TRY(body.fields().Required<std::string>("metadata-location"));
  registration.overwrite = TARN_TRY(body.fields().Or("overwrite", false));
  return NewEntryReply(request, registration.name,
                       request.metastore.creator().Register(request.call, registration));
}

Reply LoadEntry(const Request& request) {
  const Snapshots snapshots = TARN_TRY(ReadSnapshots(request));
  const catalog::EntryName name = request.Entry();
  const catalog::EntryPtr entry =
      TARN_TRY(request.metastore.entries().Load(request.call, request.kind, name));
  const std::string delegation = TARN_TRY(DelegationFor(request, name, entry->metadata));
  return LoadResult(request.exchange.request, *entry, snapshots, delegation);
}

std::optional<http::Response> LoadCached(const Request& request) {
  const Result<Snapshots> snapshots = ReadSnapshots(request);
  const catalog::EntryPtr entry = request.metastore.entries().LoadIfCached(
      request.call, request.kind, request.Entry(), request.exchange.request.began);
  if (!snapshots || !entry || MayDelegate(request, entry->metadata)) return std::nullopt;
  return ReadyLoadResult(request.exchange.request, *entry, *snapshots);
}

Reply EntryExists(const Request& request) {
  TARN_TRY(request.metastore.entries().RequireExists(request.call, request.kind, request.Entry()));
  return NoContent();
}

Reply CommitEntry(const Request& request) {
  catalog::NamedCommit change = TARN_TRY(ReadCommit(request));
  snapshots::AppendMerge merge(request.metastore.backend(), request.planner, request.call);
  change.rebaser = &merge;
  return LoadResult(request.exchange.request,
                    *TARN_TRY(request.metastore.committer().CommitOne(request.call, change)));
}

Reply DropEntry(const Request& request) {
  const bool purge = request.kind == EntryKind::kTable && TARN_TRY(request.Flag("purgeRequested"));
  TARN_TRY(
      request.metastore.remover().Drop(request.call, request.kind, request.Entry(),
                                       purge ? catalog::Files::kPurge : catalog::Files::kKeep));
  return NoContent();
}

Reply RenameEntry(const Request& request) {
  const JsonBody body = TARN_TRY(JsonBody::Of(request.exchange));
  const catalog::EntryName from = TARN_TRY(ReadIdentifier(body.fields(), "source"));
  const catalog::EntryName to = TARN_TRY(ReadIdentifier(body.fields(), "destination"));
  TARN_TRY(request.metastore.remover().Rename(request.call, request.kind, from, to));
  return NoContent();
}

}  // namespace tarn::api::rest
