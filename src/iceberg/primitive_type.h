#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.h"

namespace tarn::iceberg {

// Every type without fields of its own, which includes variant.
struct PrimitiveType {
  enum class Kind : std::uint8_t {
    kBoolean,
    kInt,
    kLong,
    kFloat,
    kDouble,
    kDecimal,
    kDate,
    kTime,
    kTimestamp,
    kTimestampTz,
    kString,
    kUuid,
    kFixed,
    kBinary,
    // Since format version 3.
    kTimestampNs,
    kTimestampTzNs,
    kUnknown,
    kVariant,
    kGeometry,
    kGeography,
  };

  Kind kind = Kind::kUnknown;
  std::int32_t precision = 0;  // Of a decimal.
  std::int32_t scale = 0;      // Of a decimal.
  std::int32_t length = 0;     // Of a fixed.
  std::string crs;             // Of a geometry or geography; empty for OGC:CRS84.
  std::string algorithm;       // Of a geography; empty if it names none.
};

// Reads a name such as `long` or `decimal(9, 2)`, in any letter case.
Result<PrimitiveType> ParsePrimitiveType(std::string_view text);

std::string ToString(const PrimitiveType& type);

int MinFormatVersion(const PrimitiveType& type);

inline bool IsFloating(const PrimitiveType& type) {
  return type.kind == PrimitiveType::Kind::kFloat || type.kind == PrimitiveType::Kind::kDouble;
}

}  // namespace tarn::iceberg
