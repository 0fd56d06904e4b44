#pragma once

#include <span>
#include <string_view>

#include "api/iam/routes.h"

namespace tarn::api::iam {

struct Operation {
  std::string_view method;
  std::string_view pattern;
  Needs needs;
  Reply (*serve)(const Services&, const Exchange&);
};

using Operations = std::span<const Operation>;

Operations ProjectOperations();
Operations PolicyOperations();
Operations RoleOperations();
Operations AccountOperations();

}  // namespace tarn::api::iam
