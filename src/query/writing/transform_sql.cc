#include "query/writing/transform_sql.h"

#include <charconv>
#include <utility>

#include "base/crypto.h"
#include "base/text.h"

namespace tarn::query {
namespace {

using TypeKind = iceberg::PrimitiveType::Kind;

constexpr std::int64_t kMicrosPerHour = 3'600'000'000;

// Names a value, so that `body` can use it more than once.
std::string Let(std::string_view name, std::string_view value, std::string_view body) {
  return fmt::format("list_transform([{}], lambda {}: {})[1]", value, name, body);
}

// Murmur3's 32-bit arithmetic is done in 64 bits, where no product of two words overflows.
std::string Low32(std::string_view x) { return fmt::format("(({}) & 4294967295::UBIGINT)", x); }

std::string Times32(std::string_view x, std::uint32_t factor) {
  return Low32(fmt::format("{} * {}::UBIGINT", x, factor));
}

// The product is the word twice, side by side.
std::string Rotated32(std::string_view x, int bits) {
  return Low32(fmt::format("({} * 4294967297::UBIGINT) >> {}::UBIGINT", x, 32 - bits));
}

std::string MixedIn(std::string_view hash, std::string_view word) {
  return fmt::format("xor({}, {})", hash,
                     Times32(Rotated32(Times32(word, 0xcc9e2d51), 15), 0x1b873593));
}

std::string WithBlock(std::string_view hash, std::string_view word) {
  return Low32(Rotated32(MixedIn(hash, word), 13) + " * 5::UBIGINT + 3864292196::UBIGINT");
}

std::string FinalHash(std::string_view hash, std::string_view length) {
  const auto folded = [](std::string_view x, int bits) {
    return Let("m", x, fmt::format("xor(m, m >> {}::UBIGINT)", bits));
  };
  const std::string start = fmt::format("xor({}, ({})::UBIGINT)", hash, length);
  return folded(Times32(folded(Times32(folded(start, 16), 0x85ebca6b), 13), 0xc2b2ae35), 16);
}

std::string HashOfLong(std::string_view x) {
  const std::string low = fmt::format("({} & 4294967295)::UBIGINT", x);
  const std::string high = fmt::format("(({} >> 32) & 4294967295)::UBIGINT", x);
  return FinalHash(WithBlock(WithBlock("0::UBIGINT", low), high), "8");
}

std::string HashOfHex(std::string_view digits) {
  const auto word = [](std::string_view x) {
    return fmt::format("('0x0' || {0}[7:8] || {0}[5:6] || {0}[3:4] || {0}[1:2])::UBIGINT", x);
  };
  const std::string blocks = fmt::format(
      "list_reduce(list_prepend(0::UBIGINT, list_transform(regexp_extract_all(x, '.{{8}}'), "
      "lambda b: {})), lambda h, k: {})",
      word("b"), WithBlock("h", "k"));
  const std::string tail = Let("t", "right(x, length(x) % 8)", word("t"));
  return Let("x", digits, FinalHash(MixedIn(blocks, tail), "length(x) // 2"));
}

std::string FloorTo(std::string_view x, std::int64_t step) {
  return fmt::format("({0} - (({0} % {1}) + {1}) % {1})", x, step);
}

std::string FloorDivided(std::string_view x, std::int64_t divisor) {
  return fmt::format("({} // {})", FloorTo(x, divisor), divisor);
}

bool IsBytes(TypeKind kind) {
  return kind == TypeKind::kString || kind == TypeKind::kBinary || kind == TypeKind::kUuid;
}

std::string IdentityKey(TypeKind kind, std::string_view x) {
  using enum TypeKind;
  // clang-format off
  switch (kind) {
    case kFloat:
    case kDouble:      return fmt::format("CASE WHEN isnan({0}) THEN 'nan' ELSE {0}::DOUBLE::VARCHAR END", x);
    case kDecimal:     return fmt::format("replace({}::VARCHAR, '.', '')::HUGEINT", x);
    case kDate:        return fmt::format("({} - DATE '1970-01-01')::BIGINT", x);
    case kTime:
    case kTimestamp:
    case kTimestampTz: return fmt::format("epoch_us({})", x);
    case kTimestampNs: return fmt::format("epoch_ns({})", x);
    case kString:      return fmt::format("hex(encode({}))", x);
    case kBinary:      return fmt::format("hex({})", x);
    case kUuid:        return fmt::format("replace({}::VARCHAR, '-', '')", x);
    default:           return fmt::format("{}::BIGINT", x);
  }
  // clang-format on
}

// Of a timestamp, in microseconds. Of any other type, its identity.
std::string CoarseKey(TypeKind kind, std::string_view x) {
  const std::string key = IdentityKey(kind, x);
  return kind == TypeKind::kTimestampNs ? FloorDivided(key, 1000) : key;
}

std::string BucketKey(TypeKind kind, std::string_view x, std::int32_t buckets) {
  std::string key = CoarseKey(kind, x);
  if (kind == TypeKind::kDecimal) {
    // The fewest bytes of its two's complement.
    key = fmt::format(
        R"(regexp_replace(lpad(hex({}), 32, '0'), '^(?:00)+([0-7].)|^(?:FF)+([89A-F].)', '\1\2'))",
        key);
  }
  const bool of_bytes = IsBytes(kind) || kind == TypeKind::kDecimal;
  return fmt::format("CASE WHEN {} IS NOT NULL THEN ({}::BIGINT & 2147483647) % {} END", x,
                     of_bytes ? HashOfHex(key) : HashOfLong(key), buckets);
}

std::string TruncatedKey(TypeKind kind, std::string_view x, std::int64_t width) {
  if (kind == TypeKind::kString) return IdentityKey(kind, fmt::format("left({}, {})", x, width));
  if (kind == TypeKind::kBinary) return fmt::format("left(hex({}), {})", x, 2 * width);
  return FloorTo(IdentityKey(kind, x), width);
}

}  // namespace

Result<std::string> PartitionKeySql(const iceberg::Transform& transform,
                                    const iceberg::PrimitiveType& source, std::string_view value) {
  using enum iceberg::Transform::Kind;
  const bool is_date = source.kind == TypeKind::kDate;
  const std::string key = CoarseKey(source.kind, value);
  const std::string moment = is_date ? std::string(value) : fmt::format("make_timestamp({})", key);
  // clang-format off
  switch (transform.kind) {
    case kIdentity: return IdentityKey(source.kind, value);
    case kBucket:   return BucketKey(source.kind, value, transform.parameter);
    case kTruncate: return TruncatedKey(source.kind, value, transform.parameter);
    case kYear:     return fmt::format("year({}) - 1970", moment);
    case kMonth:    return fmt::format("(year({0}) - 1970) * 12 + month({0}) - 1", moment);
    case kDay:      return is_date ? key : FloorDivided(key, 24 * kMicrosPerHour);
    case kHour:     return FloorDivided(key, kMicrosPerHour);
    case kVoid:     return "NULL::BIGINT";
    case kUnknown:  break;
  }
  // clang-format on
  return Fail(ErrorCode::kUnsupported, "Tarn does not know the transform {}", ToString(transform));
}

Result<iceberg::Value> ReadPartitionKey(const iceberg::PrimitiveType& type, const Cell& key) {
  using enum TypeKind;
  if (!key) return iceberg::Value();
  const char* end = std::to_address(key->end());
  if (type.kind == kBoolean) return *key == "1";
  if (IsBytes(type.kind)) {
    if (std::optional<std::string> bytes = Unhex(*key)) return *std::move(bytes);
  } else if (IsFloating(type)) {
    if (double real = 0; std::from_chars(key->data(), end, real).ptr == end) return real;
  } else if (type.kind == kDecimal) {
    iceberg::Int128 unscaled = 0;
    const bool fits = std::cmp_less_equal(key->size() - key->starts_with('-'), type.precision);
    if (fits && std::from_chars(key->data(), end, unscaled).ptr == end) return unscaled;
  } else if (const auto integer = ParseInteger<std::int64_t>(*key)) {
    const bool is_narrow = type.kind == kInt || type.kind == kDate;
    if (!is_narrow || std::in_range<std::int32_t>(*integer)) return *integer;
  }
  return Invalid("The partition value {} does not fit its type, {}", *key, ToString(type));
}

}  // namespace tarn::query
