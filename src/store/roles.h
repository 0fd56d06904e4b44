#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/transaction.h"

namespace tarn::store {

struct RoleRecord {
  std::string name;  // `roles/NAME`, or `projects/PROJECT/roles/NAME` for a custom one.
  std::string title;
  std::string description;
  std::vector<std::string> permissions;  // Sorted.
  bool disabled = false;                 // It then grants nothing.
  std::string etag;
};

// Only custom roles are stored. They are deleted with their project.
Result<std::optional<RoleRecord>> FindRole(Transaction& tx, std::string_view name);
Result<std::vector<RoleRecord>> ListRoles(Transaction& tx, std::string_view project);
Result<std::vector<RoleRecord>> ListAllRoles(Transaction& tx);
Status InsertRole(Transaction& tx, std::string_view project, const RoleRecord& role);
Status DeleteRole(Transaction& tx, std::string_view name);

}  // namespace tarn::store
