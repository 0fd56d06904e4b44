#pragma once

#include <string>
#include <vector>

namespace tarn::access {

// Members are `user:EMAIL`, `serviceAccount:EMAIL`, `group:NAME`, `domain:DOMAIN` and
// `allAuthenticatedUsers`. Roles are `roles/NAME` and `projects/PROJECT/roles/NAME`.
struct Binding {
  std::string role;
  std::vector<std::string> members;

  bool operator==(const Binding&) const = default;
};

struct Policy {
  std::vector<Binding> bindings;
  std::string etag;  // Valid base64.
};

}  // namespace tarn::access
