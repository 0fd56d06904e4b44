#pragma once

#include "api/door/route.h"
#include "api/iceberg_rest/request.h"
#include "catalog/metastore.h"
#include "catalog/registry.h"
#include "scan/planner.h"

namespace tarn::api::rest {

// Apache Iceberg's REST catalog protocol, under /iceberg.
Routes MakeRoutes(const catalog::Registry& registry, catalog::Metastore& metastore,
                  scan::Planner& planner, vending::Vendor& vendor);

}  // namespace tarn::api::rest
