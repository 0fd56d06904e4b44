#include "access/custom_roles.h"

#include <algorithm>
#include <cctype>
#include <set>

#include <fmt/ranges.h>

#include "access/etag.h"
#include "store/changes.h"
#include "store/projects.h"

namespace tarn::access {
namespace {

using store::Transaction;

// Google's limits.
constexpr std::size_t kMinRoleIdBytes = 3;
constexpr std::size_t kMaxRoleIdBytes = 64;
constexpr std::size_t kMaxTitleBytes = 100;
constexpr std::size_t kMaxDescriptionBytes = 300;

std::string RoleName(std::string_view project, std::string_view id) {
  return fmt::format("projects/{}/roles/{}", project, id);
}

Status ValidateRoleId(std::string_view id) {
  const auto fits = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '.'; };
  if (id.size() >= kMinRoleIdBytes && id.size() <= kMaxRoleIdBytes && std::ranges::all_of(id, fits))
    return {};
  return Invalid("Invalid role id `{}`: use from {} to {} letters, digits, underscores and periods",
                 id, kMinRoleIdBytes, kMaxRoleIdBytes);
}

Result<Role> ExistingRole(Transaction& tx, const std::string& name) {
  if (std::optional<Role> role = TARN_TRY(store::FindRole(tx, name))) return *std::move(role);
  return Fail(ErrorCode::kNotFound, "Role does not exist: {}", name);
}

Result<Role> SaveRole(Transaction& tx, std::string_view project, const std::string& name,
                      Role role) {
  if (role.title.size() > kMaxTitleBytes || role.description.size() > kMaxDescriptionBytes) {
    return Invalid("A role's title can have at most {} bytes, and its description {}",
                   kMaxTitleBytes, kMaxDescriptionBytes);
  }
  const std::set<std::string> permissions(role.permissions.begin(), role.permissions.end());
  for (const std::string& permission : permissions) {
    if (!std::ranges::binary_search(KnownPermissions(), permission)) {
      return Invalid("Permission {} is not one that this server knows", permission);
    }
  }
  role.name = name;
  role.permissions.assign(permissions.begin(), permissions.end());
  role.etag = NewEtag();
  TARN_TRY(store::InsertRole(tx, project, role));
  return role;
}

}  // namespace

template <class Work>
Result<Role> CustomRoles::Change(const Principal& caller, std::string_view project,
                                 std::string_view id, const Permission& permission,
                                 std::string_view action, const Work& work) {
  TARN_TRY(authorizer_.RequireOnProject(caller, permission, project));
  const std::string name = RoleName(project, id);
  Result<Role> result = store_.Write([&](Transaction& tx) -> Result<Role> {
    TARN_TRY(store::GetProject(tx, project));
    Role role = TARN_TRY(work(tx, name));
    TARN_TRY(store::AppendChange(
        tx, {.at = clock_.Now(),
             .principal = caller.email,
             .project = std::string(project),
             .action = std::string(action),
             .resource = name,
             .detail =
                 role.disabled ? "disabled" : fmt::to_string(fmt::join(role.permissions, ", "))}));
    return role;
  });
  TARN_TRY(authorizer_.ReloadAll());
  return result;
}

Result<Role> CustomRoles::Create(const Principal& caller, std::string_view project,
                                 std::string_view id, const Role& role) {
  const auto create = [&](Transaction& tx, const std::string& name) -> Result<Role> {
    TARN_TRY(ValidateRoleId(id));
    if (TARN_TRY(store::FindRole(tx, name)))
      return Fail(ErrorCode::kAlreadyExists, "Role already exists: {}", name);
    if (TARN_TRY(store::ListRoles(tx, project)).size() >= kMaxCustomRolesPerProject) {
      return Invalid("A project can have at most {} custom roles", kMaxCustomRolesPerProject);
    }
    return SaveRole(tx, project, name, role);
  };
  return Change(caller, project, id, kRolesCreate, "role.create", create);
}

Result<Role> CustomRoles::Update(const Principal& caller, std::string_view project,
                                 std::string_view id, const Role& role) {
  const auto update = [&](Transaction& tx, const std::string& name) -> Result<Role> {
    const Role current = TARN_TRY(ExistingRole(tx, name));
    TARN_TRY(RequireEtag(role.etag, current.etag));
    TARN_TRY(store::DeleteRole(tx, name));
    return SaveRole(tx, project, name, role);
  };
  return Change(caller, project, id, kRolesUpdate, "role.update", update);
}

Result<Role> CustomRoles::Patch(const Principal& caller, std::string_view project,
                                std::string_view id,
                                const std::function<Result<Role>(Role)>& edit) {
  // Otherwise a refusal would name only the right to read the role.
  TARN_TRY(authorizer_.RequireOnProject(caller, kRolesUpdate, project));
  return Update(caller, project, id, TARN_TRY(Get(caller, project, id).and_then(edit)));
}

Result<Role> CustomRoles::Get(const Principal& caller, std::string_view project,
                              std::string_view id) const {
  TARN_TRY(authorizer_.RequireOnProject(caller, kRolesGet, project));
  return store_.Read([&](Transaction& tx) { return ExistingRole(tx, RoleName(project, id)); });
}

Result<std::vector<Role>> CustomRoles::List(const Principal& caller,
                                            std::string_view project) const {
  TARN_TRY(authorizer_.RequireOnProject(caller, kRolesList, project));
  return store_.Read([&](Transaction& tx) -> Result<std::vector<Role>> {
    TARN_TRY(store::GetProject(tx, project));
    return store::ListRoles(tx, project);
  });
}

Result<Role> CustomRoles::Delete(const Principal& caller, std::string_view project,
                                 std::string_view id) {
  const auto remove = [&](Transaction& tx, const std::string& name) -> Result<Role> {
    Role role = TARN_TRY(ExistingRole(tx, name));
    TARN_TRY(store::DeleteGrantsOf(tx, name, NewEtag()));
    TARN_TRY(store::DeleteRole(tx, name));
    return role;
  };
  return Change(caller, project, id, kRolesDelete, "role.delete", remove);
}

}  // namespace tarn::access
