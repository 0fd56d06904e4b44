#pragma once

#include "api/iceberg_rest/request.h"

namespace tarn::api::rest {

Reply ListNamespaces(const Request& request);
Reply CreateNamespace(const Request& request);
Reply LoadNamespace(const Request& request);
Reply NamespaceExists(const Request& request);
Reply DropNamespace(const Request& request);
Reply UpdateNamespace(const Request& request);

}  // namespace tarn::api::rest
