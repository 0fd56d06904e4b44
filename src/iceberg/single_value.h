#pragma once

#include <cstdint>
#include <string>
#include <variant>

#include "base/result.h"
#include "iceberg/primitive_type.h"

namespace tarn::iceberg {

// One value in the specification's single-value form, in which decimals, dates, times, UUIDs and
// bytes are text.
using SingleValue = std::variant<bool, std::int64_t, float, double, std::string>;

// Checks that `value` is one of `type`, and spells it as Java does, so that equal values have one
// spelling. Unknown, variant, geometry and geography have no such values.
Result<SingleValue> Normalize(const PrimitiveType& type, const SingleValue& value);

// Valid JSON for all but text, which comes back bare. A float always looks like one: 1.0, not 1.
std::string ToString(const SingleValue& value);

}  // namespace tarn::iceberg
