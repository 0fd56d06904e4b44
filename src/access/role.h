#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tarn::access {

struct Role {
  std::string name;  // `roles/NAME`, or `projects/PROJECT/roles/NAME` for a custom one.
  std::string title;
  std::string description;
  std::vector<std::string> permissions;  // Sorted.
  bool disabled = false;                 // It then grants nothing.
  std::string etag;
};

// Google's, with those of their permissions that bear on Tarn. In order of name.
std::span<const Role> PredefinedRoles();

// Every permission that a role can hold, sorted.
std::span<const std::string> KnownPermissions();

}  // namespace tarn::access
