#include "scan/range.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "scan/partition_value.h"

namespace tarn::scan {
namespace {

using iceberg::IsNull;
using iceberg::PrimitiveType;
using iceberg::Value;

bool Precedes(const Value& a, const Value& b) { return iceberg::Compare(a, b) < 0; }

// False if either is unknown.
bool KnownToPrecede(const Value& a, const Value& b) {
  return !IsNull(a) && !IsNull(b) && Precedes(a, b);
}

void SetBounds(Range& range, const PrimitiveType& type, std::optional<std::string_view> lower,
               std::optional<std::string_view> upper) {
  // Java orders UUIDs as signed numbers, and other writers as bytes.
  if (type.kind == PrimitiveType::Kind::kUuid) return;
  if (lower) range.lower = DecodeBound(type, *lower).value_or(Value());
  if (upper) range.upper = DecodeBound(type, *upper).value_or(Value());
  // Early writers let NaN into bounds, which then bound nothing.
  if (iceberg::IsNan(range.lower) || iceberg::IsNan(range.upper) ||
      KnownToPrecede(range.upper, range.lower)) {
    range.lower = range.upper = Value();
  }
}

Range TransformedRange(Range range, const iceberg::Term& term) {
  using enum iceberg::Transform::Kind;
  if (term.transform.kind == kIdentity) return range;
  if (term.transform.kind == kVoid) return RangeOf(Value());
  const Result<Value> lower = Transformed(term.transform, term.type, range.lower);
  const Result<Value> upper = Transformed(term.transform, term.type, range.upper);
  const bool keeps_order = term.transform.kind != kBucket || range.lower == range.upper;
  const bool known = keeps_order && lower && upper;
  range.lower = known ? *lower : Value();
  range.upper = known ? *upper : Value();
  return range;
}

bool MayBeIn(const std::vector<Value>& values, const Range& range) {
  const auto first = IsNull(range.lower) ? values.begin()
                                         : std::ranges::lower_bound(values, range.lower, Precedes);
  return first != values.end() && !KnownToPrecede(range.upper, *first);
}

bool BoundStartsWith(const Value& bound, const Value& prefix) {
  return !IsNull(bound) && std::get<std::string>(bound).starts_with(std::get<std::string>(prefix));
}

// For the values that are neither null nor NaN.
bool OthersMayMatch(const iceberg::Predicate& predicate, const Range& range) {
  using enum iceberg::Predicate::Operation;
  const std::vector<Value>& values = predicate.values;
  switch (predicate.operation) {
    case kIsNull:
    case kIsNan:
      return false;
    case kNotNull:
    case kNotNan:
      return true;
    case kLess:
      return IsNull(range.lower) || Precedes(range.lower, values.front());
    case kLessOrEqual:
      return !KnownToPrecede(values.front(), range.lower);
    case kGreater:
      return IsNull(range.upper) || Precedes(values.front(), range.upper);
    case kGreaterOrEqual:
      return !KnownToPrecede(range.upper, values.front());
    case kIn:
      return MayBeIn(values, range);
    case kNotIn:
      return IsNull(range.lower) || range.lower != range.upper || !MayBeIn(values, range);
    case kStartsWith:
      return !KnownToPrecede(range.upper, values.front()) &&
             (!KnownToPrecede(values.front(), range.lower) ||
              BoundStartsWith(range.lower, values.front()));
    case kNotStartsWith:
      return !BoundStartsWith(range.lower, values.front()) ||
             !BoundStartsWith(range.upper, values.front());
  }
  std::unreachable();
}

}  // namespace

Range RangeOf(const Value& only) {
  Range range{.may_have_null = IsNull(only), .may_have_nan = iceberg::IsNan(only)};
  range.may_have_others = !range.may_have_null && !range.may_have_nan;
  if (range.may_have_others) range.lower = range.upper = only;
  return range;
}

Range RangeOf(const iceberg::FieldSummary& summary, const PrimitiveType& type) {
  Range range{.may_have_null = summary.contains_null,
              .may_have_nan = IsFloating(type) && summary.contains_nan.value_or(true)};
  SetBounds(range, type, summary.lower_bound, summary.upper_bound);
  return range;
}

Range RangeOf(const iceberg::DataFile& file, const iceberg::Term& term) {
  const auto values = FindValue(file.value_counts, term.field);
  const auto nulls = FindValue(file.null_value_counts, term.field);
  const auto nans = FindValue(file.nan_value_counts, term.field);
  const auto lower = FindValue(file.lower_bounds, term.field);
  const auto upper = FindValue(file.upper_bounds, term.field);
  const auto is_all = [&](std::optional<std::int64_t> count) {
    return !lower && !upper && count == file.record_count && values == file.record_count;
  };
  // Not every writer counts a null struct among the nulls of its fields.
  Range range{.may_have_null = term.in_optional || nulls != 0,
              .may_have_nan = IsFloating(term.type) && !is_all(nulls) && nans != 0,
              .may_have_others = !is_all(nulls) && !is_all(nans)};
  SetBounds(range, term.type, lower, upper);
  return TransformedRange(std::move(range), term);
}

bool MayMatch(const iceberg::Predicate& predicate, const Range& range) {
  using enum iceberg::Predicate::Operation;
  const auto is = [&](std::initializer_list<iceberg::Predicate::Operation> operations) {
    return std::ranges::contains(operations, predicate.operation);
  };
  return (range.may_have_null && is({kIsNull, kNotNan, kNotIn, kNotStartsWith})) ||
         (range.may_have_nan && is({kNotNull, kIsNan, kGreater, kGreaterOrEqual, kNotIn})) ||
         (range.may_have_others && OthersMayMatch(predicate, range));
}

bool MayOverlap(const Range& a, const Range& b) {
  return (a.may_have_null && b.may_have_null) || (a.may_have_nan && b.may_have_nan) ||
         (a.may_have_others && b.may_have_others && !KnownToPrecede(a.upper, b.lower) &&
          !KnownToPrecede(b.upper, a.lower));
}

}  // namespace tarn::scan
