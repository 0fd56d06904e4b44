#pragma once

#include "access/tokens.h"
#include "api/door/route.h"
#include "catalog/registry.h"

namespace tarn::api::admin {

// Tarn's own routes, under /admin/v1, which the command line calls. For administrators only.
Routes MakeRoutes(catalog::Registry& registry, const access::Tokens& tokens);

}  // namespace tarn::api::admin
