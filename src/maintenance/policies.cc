#include "maintenance/policies.h"

#include <fmt/ranges.h>

#include "store/changes.h"

namespace tarn::maintenance {
namespace {

std::string ResourceAt(const catalog::Catalog& catalog, const PolicyPlace& place) {
  const auto name = [&]<class T>(const T& each) {
    if constexpr (std::is_same_v<T, std::monostate>) {
      return catalog.project;
    } else {
      return catalog.Prefix() + "/" + catalog::Display(each);
    }
  };
  return std::visit(name, place);
}

}  // namespace

Result<PolicyInForce> NearestPolicy(store::Transaction& tx, access::Scope scope) {
  while (true) {
    const store::PolicyOwner owner = scope.Owner();
    if (auto policy = TARN_TRY(store::FindUpkeepPolicy(tx, owner))) {
      const char* outer = owner.space ? "namespace" : "project";
      return PolicyInForce{*std::move(policy), owner.entry ? "table" : outer};
    }
    if (!owner.entry && !owner.space) return PolicyInForce();
    if (!std::exchange(scope.entry, std::nullopt)) scope.namespaces.pop_back();
  }
}

Status Policies::Set(const catalog::Call& call, const PolicyPlace& place,
                     const std::optional<Policy>& policy) {
  return backend_.store.Write([&](store::Transaction& tx) -> Status {
    TARN_TRY(Locate(tx, call, place, access::kTablesUpdate));
    const store::PolicyOwner owner =
        TARN_TRY(Locate(tx, call, place, access::kTablesUpdateData)).Owner();
    std::string detail = "inherit";
    if (policy) {
      if (TARN_TRY(Rules().With(policy->settings)).orphan_age < kLeastSafeOrphanAge) {
        return Invalid(
            "A policy's orphan age is at least a day: a younger file may yet be committed");
      }
      detail = fmt::format("{} {}", policy->enabled ? "on" : "off", policy->settings);
    }
    TARN_TRY(policy ? store::PutUpkeepPolicy(tx, owner, *policy)
                    : store::DeleteUpkeepPolicy(tx, owner));
    return store::AppendChange(tx, {.at = backend_.clock.Now(),
                                    .principal = call.caller.email,
                                    .project = call.catalog->project,
                                    .action = "upkeep.policy",
                                    .resource = ResourceAt(*call.catalog, place),
                                    .detail = detail});
  });
}

Result<PolicyInForce> Policies::At(const catalog::Call& call, const PolicyPlace& place) const {
  return backend_.store.Read([&](store::Transaction& tx) -> Result<PolicyInForce> {
    return NearestPolicy(tx, TARN_TRY(Locate(tx, call, place, access::kTablesGet)));
  });
}

Result<PolicyInForce> Policies::Of(const catalog::Entry& table) const {
  PolicyInForce found = TARN_TRY(
      backend_.store.Read([&](store::Transaction& tx) { return NearestPolicy(tx, table.scope); }));
  if (found.source != "table" && !found.policy.enabled && catalog::AsksForUpkeep(table.metadata)) {
    found.policy.enabled = true;
    found.source = "table-property";
  }
  return found;
}

Result<access::Scope> Policies::Locate(store::Transaction& tx, const catalog::Call& call,
                                       const PolicyPlace& place,
                                       const access::Permission& permission) const {
  const catalog::Resolver resolver(backend_, tx, call);
  if (const auto* space = std::get_if<catalog::NamespaceName>(&place)) {
    return TARN_TRY(resolver.Namespace(*space, permission)).scope;
  }
  if (const auto* name = std::get_if<catalog::EntryName>(&place)) {
    return TARN_TRY(resolver.Entry(catalog::EntryKind::kTable, *name, permission)).scope;
  }
  TARN_TRY(backend_.authorizer.RequireOnProject(call.caller, permission, call.catalog->project));
  return access::Scope{.project = call.catalog->project};
}

Result<Rules> RulesOf(const Policy& policy, const catalog::Entry& table) {
  return TARN_TRY(Rules().With(policy.settings))
      .WithRetentionOf(catalog::PropertiesOf(table.metadata));
}

}  // namespace tarn::maintenance
