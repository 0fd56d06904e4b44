#include "iceberg/transform.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <utility>

#include "iceberg/spelling.h"

namespace tarn::iceberg {
namespace {

using Kind = Transform::Kind;

constexpr auto kNames = std::to_array<std::string_view>(
    {"identity", "bucket", "truncate", "year", "month", "day", "hour", "void"});
static_assert(kNames.size() == std::to_underlying(Kind::kUnknown));

bool HasParameter(Kind kind) { return kind == Kind::kBucket || kind == Kind::kTruncate; }

bool Takes(Kind transform, const Type& source) {
  using enum PrimitiveType::Kind;
  const auto is_any = [&](std::initializer_list<PrimitiveType::Kind> kinds) {
    return IsPrimitive(source) &&
           std::ranges::contains(kinds, std::get<PrimitiveType>(source).kind);
  };
  const bool is_timestamp = is_any({kTimestamp, kTimestampTz, kTimestampNs, kTimestampTzNs});
  const bool has_prefixes = is_any({kInt, kLong, kDecimal, kString, kBinary});
  switch (transform) {
    case Kind::kIdentity:
      return IsPrimitive(source) && !is_any({kGeometry, kGeography});
    case Kind::kBucket:
      return has_prefixes || is_timestamp || is_any({kDate, kTime, kUuid, kFixed});
    case Kind::kTruncate:
      return has_prefixes;
    case Kind::kYear:
    case Kind::kMonth:
    case Kind::kDay:
      return is_timestamp || is_any({kDate});
    case Kind::kHour:
      return is_timestamp;
    case Kind::kVoid:
    case Kind::kUnknown:
      return true;
  }
  std::unreachable();
}

}  // namespace

Result<Transform> ParseTransform(std::string_view text) {
  const auto [name, digits] = SplitParameters(text, '[', ']');
  const auto kind = FindByName<Kind>(kNames, name);
  if (kind && !HasParameter(*kind) && !digits) return Transform{.kind = *kind};

  Transform unknown{.kind = Kind::kUnknown, .unknown_name = std::string(text)};
  if (!digits || !IsDigits(*digits)) return unknown;
  // Java reads the number before it looks at the name.
  const auto parameter = ParseCount(*digits);
  if (!parameter) return Invalid("Invalid transform {}: the number is too large", text);
  if (!kind || !HasParameter(*kind)) return unknown;
  if (*parameter == 0) return Invalid("Invalid transform {}: the number must be > 0", text);
  return Transform{.kind = *kind, .parameter = *parameter};
}

std::string ToString(const Transform& transform) {
  if (transform.kind == Kind::kUnknown) return transform.unknown_name;
  const std::string_view name = kNames.at(std::to_underlying(transform.kind));
  if (!HasParameter(transform.kind)) return std::string(name);
  return fmt::format("{}[{}]", name, transform.parameter);
}

Status CheckSourceType(const Transform& transform, const Type& source) {
  if (Takes(transform.kind, source)) return {};
  return Invalid("Invalid source type {} for transform: {}", ToString(source), ToString(transform));
}

}  // namespace tarn::iceberg
