#include "access/authorizer.h"

#include <algorithm>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>
#include <utility>

#include "access/member.h"
#include "access/role.h"
#include "base/text.h"
#include "store/groups.h"

namespace tarn::access {
namespace {

template <class T>
using ByName = std::unordered_map<std::string, T>;

// The roles of each member in one policy.
using Grants = ByName<std::vector<std::string>>;

struct Rules {
  ByName<Grants> policies;  // By their owners' keys.
  ByName<Role> roles;
  ByName<std::vector<std::string>> groups_of;  // From member to members, as policies name both.

  void Add(std::vector<store::GrantRecord> grants) {
    for (store::GrantRecord& grant : grants) {
      policies[grant.policy][grant.member].push_back(std::move(grant.role));
    }
  }

  std::vector<std::string> AllMembersOf(const Principal& caller) const {
    std::vector<std::string> members = MembersOf(caller);
    if (const auto kept = groups_of.find(members.front()); kept != groups_of.end()) {
      members.append_range(kept->second);
    }
    return members;
  }

  bool RoleHas(const std::string& name, const Permission& permission) const {
    const auto role = roles.find(name);
    if (role == roles.end() || role->second.disabled) return false;
    const std::vector<std::string>& held = role->second.permissions;
    return std::ranges::binary_search(held, permission.name, std::less{}) ||
           std::ranges::binary_search(held, permission.alias, std::less{});
  }

  bool Give(const Grants& grants, std::span<const std::string> members,
            const Permission& permission) const {
    return std::ranges::any_of(members, [&](const std::string& member) {
      const auto held = grants.find(member);
      return held != grants.end() &&
             std::ranges::any_of(
                 held->second, [&](const std::string& role) { return RoleHas(role, permission); });
    });
  }
};

Result<Rules> ReadRules(store::Transaction& tx) {
  Rules rules;
  rules.Add(TARN_TRY(store::ListAllGrants(tx)));
  for (const Role& role : PredefinedRoles()) rules.roles.emplace(role.name, role);
  for (const Role& role : TARN_TRY(store::ListAllRoles(tx))) rules.roles.emplace(role.name, role);
  for (const store::MembershipRecord& each : TARN_TRY(store::ListMemberships(tx))) {
    rules.groups_of[each.member].push_back("group:" + each.group);
  }
  return rules;
}

class MemoryAuthorizer final : public Authorizer {
 public:
  explicit MemoryAuthorizer(store::Store& store) : store_(store) {}

  bool Allows(const Principal& caller, const Permission& permission,
              const Scope& scope) const override {
    if (caller.is_administrator()) return true;
    if (!caller.pass.empty()) return false;
    const std::shared_lock lock(mutex_);
    const std::vector<std::string> members = rules_.AllMembersOf(caller);
    const auto gives = [&](const store::PolicyOwner& owner) {
      const auto policy = rules_.policies.find(owner.Key());
      return policy != rules_.policies.end() && rules_.Give(policy->second, members, permission);
    };
    return gives({.project = scope.project}) ||
           std::ranges::any_of(scope.namespaces, [&](auto id) { return gives({.space = id}); }) ||
           (scope.entry && gives({.entry = scope.entry})) ||
           (scope.bucket && gives({.bucket = scope.bucket}));
  }

  std::vector<store::EntryId> EntriesGranting(const Principal& caller,
                                              const Permission& permission) const override {
    const std::shared_lock lock(mutex_);
    const std::vector<std::string> members = rules_.AllMembersOf(caller);
    std::vector<store::EntryId> entries;
    for (const auto& [key, grants] : rules_.policies) {
      const std::optional<store::EntryId> entry = store::PolicyOwner::EntryOf(key);
      if (entry && rules_.Give(grants, members, permission)) entries.push_back(*entry);
    }
    return entries;
  }

  Status ReloadPolicy(const Scope& scope) override {
    const store::PolicyOwner owner = scope.Owner();
    const std::scoped_lock reloading(reload_mutex_);
    auto grants = store_.Read([&](store::Transaction& tx) { return store::ListGrants(tx, owner); });
    const std::scoped_lock lock(mutex_);
    rules_.policies.erase(owner.Key());
    rules_.Add(TARN_TRY(std::move(grants)));
    return {};
  }

  Status ReloadAll() override {
    const std::scoped_lock reloading(reload_mutex_);
    Result<Rules> rules = store_.Read(&ReadRules);
    const std::scoped_lock lock(mutex_);
    rules_ = {};
    rules_ = TARN_TRY(std::move(rules));
    return {};
  }

 private:
  store::Store& store_;
  std::mutex reload_mutex_;  // Keeps an older reading from replacing a newer one.
  mutable std::shared_mutex mutex_;
  Rules rules_;
};

}  // namespace

Result<std::unique_ptr<Authorizer>> Authorizer::Open(store::Store& store) {
  auto authorizer = std::make_unique<MemoryAuthorizer>(store);
  TARN_TRY(authorizer->ReloadAll());
  return authorizer;
}

Status Authorizer::Require(const Principal& caller, const Permission& permission,
                           const Scope& scope, std::string_view resource) const {
  if (Allows(caller, permission, scope)) return {};
  if (!caller.pass.empty()) {
    return Fail(ErrorCode::kForbidden,
                "Permission {} denied on {}: a vended token is good only for its table's objects",
                permission.name, resource);
  }
  const std::string alias =
      permission.alias.empty() ? "" : fmt::format(" (or {})", permission.alias);
  return Fail(ErrorCode::kForbidden, "Permission {}{} denied to {} on {}, or it does not exist",
              permission.name, alias, caller.email, resource);
}

Status Authorizer::RequireOnProject(const Principal& caller, const Permission& permission,
                                    std::string_view project) const {
  return Require(caller, permission, {.project = std::string(project)},
                 "project " + Printable(project));
}

Status RequireAdministrator(const Principal& caller) {
  if (caller.is_administrator()) return {};
  return Fail(ErrorCode::kForbidden, "Only the server's administrator may do this, not {}",
              caller.email);
}

}  // namespace tarn::access
