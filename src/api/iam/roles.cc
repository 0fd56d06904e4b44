#include <array>

#include "api/door/google.h"
#include "api/iam/operations.h"
#include "base/text.h"

namespace tarn::api::iam {
namespace {

using access::Role;

// Google's other launch stages are only labels, and are all reported as GA.
constexpr std::string_view kDisabledStage = "DISABLED";
constexpr auto kActiveStages =
    std::to_array<std::string_view>({"ALPHA", "BETA", "GA", "EAP", "DEPRECATED"});

boost::json::object BasicRoleJson(const Role& role) {
  return {{"name", role.name},
          {"title", role.title},
          {"description", role.description},
          {"stage", role.disabled ? kDisabledStage : "GA"},
          {"etag", role.etag}};
}

boost::json::object FullRoleJson(const Role& role) {
  boost::json::object json = BasicRoleJson(role);
  json["includedPermissions"] = ToJson(role.permissions);
  return json;
}

Result<Role> ReadRole(JsonObject fields) {
  TARN_TRY(
      AcceptOnly(fields, {"name", "title", "description", "includedPermissions", "stage", "etag"}));
  Role role;
  role.title = TARN_TRY(fields.Or<std::string>("title"));
  role.description = TARN_TRY(fields.Or<std::string>("description"));
  role.permissions = TARN_TRY(fields.Or<std::vector<std::string>>("includedPermissions"));
  role.etag = TARN_TRY(fields.Or<std::string>("etag"));
  const std::string stage = TARN_TRY(fields.Or<std::string>("stage", "GA"));
  role.disabled = stage == kDisabledStage;
  if (role.disabled || std::ranges::contains(kActiveStages, stage)) return role;
  return Invalid("A role has no stage `{}`", stage);
}

// The result keeps the etag that was read, so that a change made meanwhile is not undone.
Result<Role> Patched(Role role, const Role& patch, std::string_view mask) {
  if (!patch.etag.empty()) role.etag = patch.etag;
  for (const std::string_view field : Split(mask, ',')) {
    if (field == "title") {
      role.title = patch.title;
    } else if (field == "description") {
      role.description = patch.description;
    } else if (field == "includedPermissions") {
      role.permissions = patch.permissions;
    } else if (field == "stage") {
      role.disabled = patch.disabled;
    } else if (!field.empty()) {
      return Invalid("updateMask names `{}`, which is not a field that can change", field);
    }
  }
  return role;
}

Reply RolesReply(const Exchange& exchange, std::span<const Role> roles) {
  const Page page = TARN_TRY(ReadPage(exchange.request));
  const bool full = exchange.request.Query("view") == "FULL";
  return PageReply(page, "roles", roles, &Role::name, full ? FullRoleJson : BasicRoleJson);
}

Reply CreateRole(const Services& services, const Exchange& exchange) {
  const JsonBody body = TARN_TRY(JsonBody::Of(exchange));
  const std::string id = TARN_TRY(body.fields().Required<std::string>("roleId"));
  const Role role = TARN_TRY(body.fields().Required<JsonObject>("role").and_then(ReadRole));
  return JsonReply(FullRoleJson(
      TARN_TRY(services.roles.Create(exchange.caller, exchange.params["project"], id, role))));
}

Reply ListRoles(const Services& services, const Exchange& exchange) {
  std::vector<Role> roles =
      TARN_TRY(services.roles.List(exchange.caller, exchange.params["project"]));
  std::ranges::sort(roles, {}, &Role::name);
  return RolesReply(exchange, roles);
}

Reply GetRole(const Services& services, const Exchange& exchange) {
  return JsonReply(FullRoleJson(TARN_TRY(
      services.roles.Get(exchange.caller, exchange.params["project"], exchange.params["role"]))));
}

Reply UpdateRole(const Services& services, const Exchange& exchange) {
  const std::string_view project = exchange.params["project"];
  const std::string_view id = exchange.params["role"];
  const JsonBody body = TARN_TRY(JsonBody::Of(exchange));
  const Role role = TARN_TRY(ReadRole(body.fields()));
  const std::optional<std::string> mask = exchange.request.Query("updateMask");
  const auto edit = [&](Role current) { return Patched(std::move(current), role, *mask); };
  return JsonReply(
      FullRoleJson(TARN_TRY(mask ? services.roles.Patch(exchange.caller, project, id, edit)
                                 : services.roles.Update(exchange.caller, project, id, role))));
}

Reply DeleteRole(const Services& services, const Exchange& exchange) {
  boost::json::object role = FullRoleJson(TARN_TRY(
      services.roles.Delete(exchange.caller, exchange.params["project"], exchange.params["role"])));
  role["deleted"] = true;
  return JsonReply(role);
}

Reply ListPredefinedRoles(const Services& /*services*/, const Exchange& exchange) {
  return RolesReply(exchange, access::PredefinedRoles());
}

Reply GetPredefinedRole(const Services& /*services*/, const Exchange& exchange) {
  const std::string name = fmt::format("roles/{}", exchange.params["role"]);
  const Role* role = access::FindPredefinedRole(name);
  if (role == nullptr) return Fail(ErrorCode::kNotFound, "Role does not exist: {}", name);
  return JsonReply(FullRoleJson(*role));
}

// A custom role may hold any permission, whatever the resource.
Reply ListPermissions(const Services& /*services*/, const Exchange& /*exchange*/) {
  boost::json::array permissions;
  for (const std::string& name : access::KnownPermissions()) {
    permissions.push_back(boost::json::object{{"name", name}, {"stage", "GA"}});
  }
  return JsonReply({{"permissions", std::move(permissions)}});
}

// clang-format off
constexpr auto kRoleOperations = std::to_array<Operation>({
    {"POST",   "/v1/projects/{project}/roles",             access::kRolesCreate, CreateRole},
    {"GET",    "/v1/projects/{project}/roles",             access::kRolesList,   ListRoles},
    {"GET",    "/v1/projects/{project}/roles/{role}",      access::kRolesGet,    GetRole},
    {"PATCH",  "/v1/projects/{project}/roles/{role}",      access::kRolesUpdate, UpdateRole},
    {"DELETE", "/v1/projects/{project}/roles/{role}",      access::kRolesDelete, DeleteRole},
    {"GET",    "/v1/roles",                                Audience::kSignedIn,  ListPredefinedRoles},
    {"GET",    "/v1/roles/{role}",                         Audience::kSignedIn,  GetPredefinedRole},
    {"POST",   "/v1/permissions:queryTestablePermissions", Audience::kSignedIn,  ListPermissions},
});
// clang-format on

}  // namespace

Operations RoleOperations() { return kRoleOperations; }

}  // namespace tarn::api::iam
