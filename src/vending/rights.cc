#include "vending/rights.h"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "base/text.h"
#include "base/uuid.h"
#include "catalog/location_rights.h"
#include "catalog/locations.h"
#include "store/locations.h"

namespace tarn::vending {
namespace {

using catalog::EntryKind;

// A table, or the place where one would be created.
struct Holding {
  access::Scope scope;
  std::vector<Location> folders;
  bool whole = true;
};

// The entry that has the UUID, preferably under the name. A table can be registered twice.
Result<std::optional<access::Scope>> FindByUuid(const catalog::Backend& backend,
                                                store::Transaction& tx, const catalog::Call& call,
                                                const TableRef& table) {
  const std::vector<store::Claimant> all = TARN_TRY(store::RegistrationsOf(tx, table.uuid));
  const catalog::EntryPath named = TARN_TRY(catalog::Resolver(backend, tx, call).Trace(table.name));
  if (named.record && std::ranges::contains(all, named.record->id, &store::Claimant::entry)) {
    return named.scope();
  }
  const auto renamed = std::ranges::find(all, call.catalog->id, &store::Claimant::catalog);
  if (renamed == all.end()) return std::nullopt;
  return catalog::ScopeOf(backend, tx, *renamed);
}

Result<Holding> Existing(store::Transaction& tx, const catalog::Call& call, access::Scope scope) {
  Holding holding{.scope = std::move(scope)};
  for (const std::string& uri : TARN_TRY(store::LocationsOf(tx, holding.scope.entry.value()))) {
    // The catalog may have lost the right to a folder since.
    const Result<Location> folder = call.catalog->fence.Admit(uri);
    if (folder) holding.folders.push_back(*folder);
    holding.whole = holding.whole && folder;
  }
  return holding;
}

Result<Holding> Uncommitted(const catalog::Backend& backend, store::Transaction& tx,
                            const catalog::Call& call, const TableRef& table) {
  const catalog::NamespacePath space = TARN_TRY(
      catalog::Resolver(backend, tx, call).Namespace(table.name.space, access::kTablesCreate));
  Holding holding{.scope = space.scope};
  for (const std::string& uri : table.folders) {
    holding.folders.push_back(TARN_TRY(call.catalog->fence.Admit(uri)));
  }
  catalog::LocationChoice choice{.folders = holding.folders};
  const std::string given =
      TARN_TRY(catalog::DefaultLocation(tx, *call.catalog, space, table.name.name, table.uuid));
  if (const Result<Location> real = call.catalog->fence.Admit(given)) choice.given = *real;
  TARN_TRY(catalog::RequireRightToChoose(backend, tx, call, choice));
  return holding;
}

Result<Holding> Find(const catalog::Backend& backend, store::Transaction& tx,
                     const catalog::Call& call, const TableRef& table) {
  if (table.uuid.empty()) {
    const catalog::Resolver resolver(backend, tx, call);
    return Existing(
        tx, call,
        TARN_TRY(resolver.Entry(EntryKind::kTable, table.name, access::kTablesGet)).scope);
  }
  // Other text could make a default location of any folder.
  if (!IsUuid(table.uuid)) return Invalid("`{}` is not a UUID", Printable(table.uuid));
  if (table.folders.size() > catalog::kMaxFolders) {
    return Invalid("A table has at most {} folders", catalog::kMaxFolders);
  }
  std::optional<access::Scope> scope = TARN_TRY(FindByUuid(backend, tx, call, table));
  return scope ? Existing(tx, call, *std::move(scope)) : Uncommitted(backend, tx, call, table);
}

// Works out the coverage of one table's folders, for reading or for writing.
class Survey {
 public:
  Survey(const catalog::Backend& backend, store::Transaction& tx, const catalog::Call& call,
         const Holding& holding, bool writable)
      : backend_(backend),
        tx_(tx),
        call_(call),
        holding_(holding),
        rights_{.coverage = {.writable = writable}, .whole = holding.whole} {}

  Result<Rights> Run() && {
    for (const Location& folder : holding_.folders) {
      const bool usable = TARN_TRY(MayUseOtherOwners(folder));
      if (usable) usable_.push_back(folder);
      rights_.whole = rights_.whole && usable;
    }
    std::ranges::sort(usable_);  // Each before those inside it.
    for (const Location& folder : usable_) TARN_TRY(Cover(folder));
    return std::move(rights_);
  }

 private:
  Result<bool> MayUseOtherOwners(const Location& folder) const {
    for (const access::Scope& scope : TARN_TRY(catalog::OwnersAt(backend_, tx_, folder))) {
      if (scope.entry == holding_.scope.entry) continue;
      const auto may = [&](const access::Permission& permission) {
        return backend_.authorizer.Allows(call_.caller, permission, scope);
      };
      if (!may(access::kTablesGetData)) return false;
      if (rights_.coverage.writable && !may(access::kTablesUpdateData)) return false;
    }
    return true;
  }

  // More than kMaxHoles only if there are more.
  Result<std::vector<Location>> OthersInside(const Location& folder) const {
    const auto limit = static_cast<std::int64_t>(kMaxHoles + usable_.size() + 1);
    std::vector<Location> others;
    for (const std::string& uri : TARN_TRY(store::LocationsInside(tx_, folder, limit))) {
      Location inner = TARN_TRY(Location::Parse(uri));
      if (!std::ranges::contains(usable_, inner)) others.push_back(std::move(inner));
    }
    return others;
  }

  // Whether new tables get their default locations beneath it, which takes no right to the table.
  Result<bool> ExpectsTables(const Location& folder) const {
    const std::string prefix = storage::PrefixOf(folder);
    for (const catalog::CatalogPtr& each : backend_.registry.List()) {
      if ((each->warehouse + "/").starts_with(prefix)) return true;
    }
    const Location warehouse = TARN_TRY(Location::Parse(call_.catalog->warehouse));
    const std::string root = storage::PrefixOf(warehouse);
    if (!folder.uri().starts_with(root)) return false;
    const auto levels = Split(std::string_view(folder.uri()).substr(root.size()), '/');
    const catalog::NamespaceName name(levels.begin(), levels.end());
    return TARN_TRY(catalog::Resolver(backend_, tx_, call_).Trace(name)).depth() == name.size();
  }

  // A cloud's credential cannot be called back when another table arrives. So where tables gather,
  // only the two folders that engines write to are covered.
  Status Cover(const Location& folder) {
    if (TARN_TRY(OthersInside(folder)).empty() && !TARN_TRY(ExpectsTables(folder))) {
      Add(folder, {});
      return {};
    }
    rights_.whole = false;
    for (const std::string_view name : {"data", "metadata"}) {
      const Result<Location> part = Location::Parse(storage::PrefixOf(folder).append(name));
      if (!part || std::ranges::contains(usable_, *part)) continue;
      if (!TARN_TRY(catalog::OwnersAt(backend_, tx_, *part)).empty()) continue;
      const std::vector<Location> holes = TARN_TRY(OthersInside(*part));
      if (holes.size() <= kMaxHoles && !TARN_TRY(ExpectsTables(*part))) Add(*part, holes);
    }
    return {};
  }

  void Add(const Location& folder, std::span<const Location> holes) {
    storage::Coverage& coverage = rights_.coverage;
    const auto encloses = [&](const Location& outer) { return outer.Contains(folder); };
    if (std::ranges::any_of(coverage.folders, encloses)) return;
    coverage.folders.push_back(folder);
    coverage.holes.append_range(holes);
  }

  const catalog::Backend& backend_;
  store::Transaction& tx_;
  const catalog::Call& call_;
  const Holding& holding_;
  std::vector<Location> usable_;
  Rights rights_;
};

}  // namespace

TableRef RefOf(catalog::EntryName name, const catalog::Metadata& metadata) {
  TableRef table{.name = std::move(name), .folders = catalog::FoldersOf(metadata)};
  if (IsUuid(catalog::UuidOf(metadata))) table.uuid = catalog::UuidOf(metadata);
  return table;
}

Result<Rights> RightsTo(const catalog::Backend& backend, store::Transaction& tx,
                        const catalog::Call& call, const TableRef& table) {
  const Holding holding = TARN_TRY(Find(backend, tx, call, table));
  for (const access::Permission& permission : {access::kTablesGet, access::kTablesGetData}) {
    TARN_TRY(backend.authorizer.Require(call.caller, permission, holding.scope,
                                        catalog::Describe(EntryKind::kTable, table.name)));
  }
  if (backend.authorizer.Allows(call.caller, access::kTablesUpdateData, holding.scope)) {
    Rights rights = TARN_TRY(Survey(backend, tx, call, holding, /*writable=*/true).Run());
    if (!rights.coverage.folders.empty()) return rights;
  }
  return Survey(backend, tx, call, holding, /*writable=*/false).Run();
}

}  // namespace tarn::vending
