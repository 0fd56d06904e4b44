#include "cli/commands/policy_commands.h"

#include <algorithm>

#include "access/principal.h"
#include "base/text.h"
#include "cli/client/remote_policy.h"
#include "cli/client/table.h"
#include "http/escape.h"

namespace tarn::cli {
namespace {

namespace json = boost::json;

std::string FullRole(const std::string& typed) {
  return typed.contains('/') ? typed : "roles/" + typed;
}

std::string FullMember(const std::string& typed) {
  if (typed.contains(':') || !typed.contains('@')) return typed;
  return access::Principal{.email = FoldCase(typed)}.Member();
}

auto SameMemberAs(const std::string& member) {
  return [&member](const std::string& other) { return EqualsIgnoringAsciiCase(member, other); };
}

bool Bind(const std::string& role, const std::string& member, access::Policy& policy) {
  const auto found = std::ranges::find(policy.bindings, role, &access::Binding::role);
  access::Binding& binding =
      found == policy.bindings.end() ? policy.bindings.emplace_back(role) : *found;
  if (std::ranges::any_of(binding.members, SameMemberAs(member))) return false;
  binding.members.push_back(member);
  return true;
}

bool Unbind(const std::string& role, const std::string& member, access::Policy& policy) {
  std::size_t removed = 0;
  for (access::Binding& binding : policy.bindings) {
    if (binding.role == role) removed += std::erase_if(binding.members, SameMemberAs(member));
  }
  std::erase_if(policy.bindings, [](const access::Binding& each) { return each.members.empty(); });
  return removed > 0;
}

std::string MembershipPath(const Membership& membership) {
  return fmt::format("/admin/v1/groups/{}/members/{}", http::Escape(membership.group),
                     http::Escape(FullMember(membership.member)));
}

}  // namespace

Result<Answer> Execute(const GrantRole& command, AdminClient& client) {
  const std::string role = FullRole(command.role);
  const std::string member = FullMember(command.member);
  const RemotePolicy remote(command.target, client);
  const bool changed = TARN_TRY(remote.Change(std::bind_front(Bind, role, member)));
  return Answer{fmt::format("{} {} has {} on {}\n", member, changed ? "now" : "already", role,
                            remote.resource()),
                json::object{{"role", role}, {"member", member}, {"changed", changed}}};
}

Result<Answer> Execute(const RevokeRole& command, AdminClient& client) {
  const std::string role = FullRole(command.role);
  const std::string member = FullMember(command.member);
  const RemotePolicy remote(command.target, client);
  const bool changed = TARN_TRY(remote.Change(std::bind_front(Unbind, role, member)));
  if (!changed) {  // A misspelt name must not pass for a right taken away.
    return Fail(ErrorCode::kNotFound, "The policy of {} does not give {} to {}",
                Printable(remote.resource()), Printable(role), Printable(member));
  }
  return Answer{fmt::format("Revoked {} from {} on {}\n", role, member, remote.resource()),
                json::object{{"role", role}, {"member", member}, {"changed", true}}};
}

Result<Answer> Execute(const ShowPolicy& command, AdminClient& client) {
  const access::Policy policy = TARN_TRY(RemotePolicy(command.target, client).Read());
  std::vector<Row> rows;
  json::array bindings;
  for (const auto& [role, members] : policy.bindings) {
    bindings.push_back({{"role", role}, {"members", ToJson(members)}});
    for (const std::string& member : members) rows.push_back({role, member});
  }
  return Answer{FormatTable({"ROLE", "MEMBER"}, rows), json::object{{"bindings", bindings}}};
}

Result<Answer> Execute(const AddToGroup& command, AdminClient& client) {
  TARN_TRY(client.Call("PUT", MembershipPath(command)));
  return Answer{fmt::format("{} is in group {}\n", FullMember(command.member), command.group)};
}

Result<Answer> Execute(const RemoveFromGroup& command, AdminClient& client) {
  TARN_TRY(client.Call("DELETE", MembershipPath(command)));
  return Answer{fmt::format("{} is not in group {}\n", FullMember(command.member), command.group)};
}

Result<Answer> Execute(const ListGroups& /*command*/, AdminClient& client) {
  const boost::json::value reply = TARN_TRY(client.Call("GET", "/admin/v1/groups"));
  const JsonObject groups = TARN_TRY(Field<JsonObject>(reply, "groups"));
  std::vector<Row> rows;
  for (const auto& group : groups.raw()) {
    const auto members = TARN_TRY(FromJson<std::vector<std::string>>(group.value(), "members"));
    for (const std::string& member : members) rows.push_back({std::string(group.key()), member});
  }
  return Answer{FormatTable({"GROUP", "MEMBER"}, rows), reply};
}

Result<Answer> Execute(const ListRoles& command, AdminClient& client) {
  json::array roles = TARN_TRY(client.List("/v1/roles", "roles", kGooglePaging));
  for (json::value& own : TARN_TRY(
           client.List(ProjectPath(command.project, client) + "/roles", "roles", kGooglePaging))) {
    roles.push_back(std::move(own));
  }
  return Tabulate(json::object{{"roles", roles}}, "roles",
                  {{"ROLE", "/name"}, {"TITLE", "/title"}});
}

}  // namespace tarn::cli
