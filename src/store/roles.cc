#include "store/roles.h"

#include "store/json_columns.h"

namespace tarn::store {
namespace {

RoleRecord ReadRole(const Row& row) {
  return {.name = row.Text(0),
          .title = row.Text(1),
          .description = row.Text(2),
          .permissions = ReadListColumn(row.Text(3)),
          .disabled = row.As<bool>(4),
          .etag = row.Text(5)};
}

std::string SelectRoles(std::string_view rest) {
  return fmt::format("SELECT name, title, description, permissions, disabled, etag FROM roles {}",
                     rest);
}

}  // namespace

Result<std::optional<RoleRecord>> FindRole(Transaction& tx, std::string_view name) {
  return tx.One(ReadRole, SelectRoles("WHERE name = ?1"), name);
}

Result<std::vector<RoleRecord>> ListRoles(Transaction& tx, std::string_view project) {
  return tx.All(ReadRole, SelectRoles("WHERE project = ?1 ORDER BY name"), project);
}

Result<std::vector<RoleRecord>> ListAllRoles(Transaction& tx) {
  return tx.All(ReadRole, SelectRoles(""));
}

Status InsertRole(Transaction& tx, std::string_view project, const RoleRecord& role) {
  return tx.Execute(
      "INSERT INTO roles (name, project, title, description, permissions, disabled, etag) "
      "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)",
      role.name, project, role.title, role.description, ListColumn(role.permissions), role.disabled,
      role.etag);
}

Status DeleteRole(Transaction& tx, std::string_view name) {
  return tx.Execute("DELETE FROM roles WHERE name = ?1", name);
}

}  // namespace tarn::store
