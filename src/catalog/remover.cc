#include "catalog/remover.h"

#include <algorithm>
#include <array>

#include "base/on_exit.h"
#include "catalog/dropped.h"
#include "catalog/resolve.h"
#include "store/imports.h"
#include "store/locations.h"

namespace tarn::catalog {
namespace {

using store::Transaction;

// In order of name.
Result<std::vector<store::EntryRecord>> EntriesIn(Transaction& tx, const NamespacePath& space) {
  auto records = TARN_TRY(store::ListEntries(tx, space.last(), EntryKind::kTable, {}));
  records.append_range(TARN_TRY(store::ListEntries(tx, space.last(), EntryKind::kView, {})));
  std::ranges::sort(records, {}, &store::EntryRecord::name);
  return records;
}

}  // namespace

Status Remover::Rename(const Call& call, EntryKind kind, const EntryName& from,
                       const EntryName& to) {
  TARN_TRY(ValidateName(to));
  return journal_.Once(call, [&] {
    const std::array names = {from, to};
    const auto guard = entries_.Lock(call, names);
    return Rewrite(call, names, [&](Transaction& tx) { return Move(tx, call, kind, from, to); });
  });
}

Status Remover::Drop(const Call& call, EntryKind kind, const EntryName& name, Files files) {
  const auto drop = [&](Transaction& tx) -> Status {
    const store::EntryRecord record =
        TARN_TRY(Resolver(backend_, tx, call).Entry(kind, name, access::kTablesDelete)).record;
    if (files == Files::kPurge) {
      for (const std::string& uri : TARN_TRY(store::LocationsOf(tx, record.id))) {
        const Location folder = TARN_TRY(Location::Parse(uri));
        TARN_TRY(
            backend_.registry.RequireStorageRights(call.caller, folder, Registry::Use::kWrite));
      }
    }
    return Delete(tx, call, name, record,
                  files == Files::kPurge ? Removal::kPurge : Removal::kDrop);
  };
  TARN_TRY(journal_.Once(call, [&] {
    const auto guard = entries_.Lock(call, name);
    return Rewrite(call, std::span(&name, 1), drop);
  }));
  if (files == Files::kPurge && keep_dropped_.count() == 0) janitor_.RunNow();
  return {};
}

Status Remover::DropWithEntries(const Call& call, const NamespaceName& space) {
  std::vector<EntryName> names;
  TARN_TRY(backend_.store.Read([&](Transaction& tx) -> Status {
    const NamespacePath path =
        TARN_TRY(Resolver(backend_, tx, call).Namespace(space, access::kNamespacesDelete));
    for (store::EntryRecord& record : TARN_TRY(EntriesIn(tx, path))) {
      names.push_back({.space = space, .name = std::move(record.name)});
    }
    return {};
  }));
  const auto guard = entries_.Lock(call, names);
  return Rewriting(call, names, [&] {
    return namespaces_.Drop(call, space, [&](Transaction& tx, const NamespacePath& path) {
      return DeleteAll(tx, call, path, names);
    });
  });
}

Result<EntryPtr> Remover::Unregister(const Call& call, const EntryName& name) {
  const auto run = [&]() -> Result<EntryPtr> {
    const auto guard = entries_.Lock(call, name);
    TARN_TRY(backend_.store.Read([&](Transaction& tx) {
      return Resolver(backend_, tx, call).Entry(EntryKind::kTable, name, access::kTablesDelete);
    }));
    EntryPtr last = TARN_TRY(entries_.LoadLocked(call, EntryKind::kTable, name));
    TARN_TRY(Rewrite(call, std::span(&name, 1), [&](Transaction& tx) {
      return Delete(tx, call, name, last->record, Removal::kUnregister);
    }));
    return last;
  };
  return journal_.Once(call, run, [&](const std::string& file) {
    return entries_.LoadSince(call, EntryKind::kTable, name, file);
  });
}

Status Remover::Move(Transaction& tx, const Call& call, EntryKind kind, const EntryName& from,
                     const EntryName& to) const {
  const Resolver resolver(backend_, tx, call);
  const store::EntryRecord record =
      TARN_TRY(resolver.Entry(kind, from, access::kTablesDelete)).record;
  // Or else a move to a namespace of one's own would be a way to read it.
  TARN_TRY(resolver.Entry(kind, from, access::kTablesGet));
  TARN_TRY(resolver.Entry(kind, from, access::kTablesGetData));
  const NamespacePath space = TARN_TRY(resolver.Namespace(to.space, access::kTablesCreate));
  // An entry is not in its own way: where case does not count, this is how to change its spelling.
  if (const auto other = TARN_TRY(resolver.Trace(to)).record; other && other->id != record.id) {
    return Fail(ErrorCode::kAlreadyExists, "Cannot rename {} to {}. {} already exists",
                Display(from), Display(to), Display(other->kind));
  }
  TARN_TRY(store::MoveEntry(tx, record.id, space.last(), to.name));
  TARN_TRY(journal_.Log(
      tx, call,
      {.action = ActionOn(kind, "rename"), .name = from, .detail = Display(to), .new_name = to}));
  return journal_.KeepReceipt(tx, call);
}

Status Remover::Delete(Transaction& tx, const Call& call, const EntryName& name,
                       const store::EntryRecord& record, Removal removal) const {
  const Timestamp now = backend_.clock.Now();
  store::DroppedRecord dropped{.entry = record,
                               .catalog = call.catalog->id,
                               .principal = call.caller.email,
                               .purge = removal == Removal::kPurge,
                               .dropped = now,
                               .expires = now + keep_dropped_};
  // Or a hand-over, days later, would set off a purge that was harmless when it was asked for.
  for (const std::string& location : TARN_TRY(store::LocationsOf(tx, record.id))) {
    if (dropped.purge && TARN_TRY(store::IsHeld(tx, location))) dropped.purge = false;
  }
  dropped.space = TARN_TRY(store::NamespaceLevels(tx, record.namespace_id));
  dropped.namespace_ids = TARN_TRY(store::NamespaceAncestry(tx, record.namespace_id));
  TARN_TRY(store::DropEntry(tx, dropped));
  if (keep_dropped_.count() == 0 || removal == Removal::kUnregister) {
    TARN_TRY(EndRetention(tx, dropped));
  }
  constexpr std::array kVerbs = {"drop", "purge", "unregister"};
  const std::string_view verb = kVerbs.at(std::to_underlying(removal));
  TARN_TRY(journal_.Log(
      tx, call,
      {.action = ActionOn(record.kind, verb), .name = name, .detail = record.metadata_location}));
  return journal_.KeepReceipt(tx, call, record.metadata_location);
}

Status Remover::DeleteAll(Transaction& tx, const Call& call, const NamespacePath& space,
                          std::span<const EntryName> locked) const {
  for (const store::EntryRecord& record : TARN_TRY(EntriesIn(tx, space))) {
    const EntryName name{.space = space.spelling, .name = record.name};
    if (!std::ranges::binary_search(locked, name.name, {}, &EntryName::name)) {
      return Fail(ErrorCode::kNotEmpty, "Namespace {} is in use: {} has just been created",
                  Display(name.space), Display(name));
    }
    TARN_TRY(backend_.authorizer.Require(call.caller, access::kTablesDelete,
                                         EntryPath{space, record}.scope(),
                                         "all that is in " + Describe(name.space)));
    TARN_TRY(Delete(tx, call, name, record, Removal::kDrop));
  }
  return {};
}

Status Remover::Rewriting(const Call& call, std::span<const EntryName> names,
                          const std::function<Status()>& change) {
  // After a refusal the cache is still right, and a stranger must not be able to empty it.
  Status written = Fail(ErrorCode::kCommitUnknown, "The change was abandoned");
  const OnExit forget([&] {
    if (written || !IsRefusal(written.error().code)) entries_.Forget(call, names);
  });
  written = change();
  return Status(written);
}

}  // namespace tarn::catalog
