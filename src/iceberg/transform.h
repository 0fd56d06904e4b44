#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.h"
#include "iceberg/schema.h"

namespace tarn::iceberg {

struct Transform {
  enum class Kind : std::uint8_t {
    kIdentity,
    kBucket,
    kTruncate,
    kYear,
    kMonth,
    kDay,
    kHour,
    kVoid,
    kUnknown,
  };

  Kind kind = Kind::kIdentity;
  std::int32_t parameter = 0;  // The number of buckets, or the width to truncate to.
  std::string unknown_name;
};

// A name that we do not know gives an unknown transform, which prints as it was written.
Result<Transform> ParseTransform(std::string_view text);

std::string ToString(const Transform& transform);

// Refuses a source of a type that `transform` does not take. Void and unknown ones take any.
Status CheckSourceType(const Transform& transform, const Type& source);

}  // namespace tarn::iceberg
