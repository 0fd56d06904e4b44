#pragma once

#include "access/identity/identity.h"
#include "api/door/route.h"

namespace tarn::api::oauth {

// The token endpoint, at Google's paths and at Iceberg's. Its routes are public whatever the
// Authorization header holds, and word their refusals themselves, in OAuth's shape. A refused
// credential gets 401, so that the gateway audits it, or 429 once its peer has failed too often.
Routes MakeRoutes(access::Identity& identity);

}  // namespace tarn::api::oauth
