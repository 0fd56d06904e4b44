#pragma once

#include "api/iceberg_rest/request.h"

namespace tarn::api::rest {

// The operations that only tables have.

Reply UnregisterTable(const Request& request);
Reply CommitTransaction(const Request& request);

// Checks an engine's scan or commit report, and does not keep it.
Reply ReportMetrics(const Request& request);

}  // namespace tarn::api::rest
