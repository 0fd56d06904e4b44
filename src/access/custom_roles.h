#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

#include "access/authorizer.h"
#include "access/role.h"
#include "base/clock.h"

namespace tarn::access {

constexpr std::size_t kMaxCustomRolesPerProject = 1000;

// The roles that a project defines. Each call requires its `iam.roles` permission. Thread-safe.
class CustomRoles {
 public:
  CustomRoles(store::Store& store, const Clock& clock, Authorizer& authorizer)
      : store_(store), clock_(clock), authorizer_(authorizer) {}

  // These ignore `role.name`. Update fails with kCommitConflict on an etag that is set and stale.
  Result<Role> Create(const Principal& caller, std::string_view project, std::string_view id,
                      const Role& role);
  Result<Role> Update(const Principal& caller, std::string_view project, std::string_view id,
                      const Role& role);

  // Updates it to what `edit` makes of it. Also needs the right to get it.
  Result<Role> Patch(const Principal& caller, std::string_view project, std::string_view id,
                     const std::function<Result<Role>(Role)>& edit);

  Result<Role> Get(const Principal& caller, std::string_view project, std::string_view id) const;
  Result<std::vector<Role>> List(const Principal& caller, std::string_view project) const;

  // Its bindings go with it. Returns what it was.
  Result<Role> Delete(const Principal& caller, std::string_view project, std::string_view id);

 private:
  template <class Work>
  Result<Role> Change(const Principal& caller, std::string_view project, std::string_view id,
                      const Permission& permission, std::string_view action, const Work& work);

  store::Store& store_;
  const Clock& clock_;
  Authorizer& authorizer_;
};

}  // namespace tarn::access
