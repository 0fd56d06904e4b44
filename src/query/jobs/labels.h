#pragma once

#include "base/properties.h"
#include "base/result.h"

namespace tarn::query {

// By BigQuery's rules.
Status CheckJobLabels(const Properties& labels);

}  // namespace tarn::query
