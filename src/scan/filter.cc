#include "scan/filter.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/json/object.h"
#include "iceberg/calendar.h"
#include "scan/term.h"

namespace tarn::scan {
namespace {

using iceberg::Expression;
using iceberg::PrimitiveType;
using iceberg::Value;
using Operation = iceberg::Predicate::Operation;

enum class Arity : std::uint8_t { kNone, kOne, kMany };

struct Operator {
  std::string_view name;
  Arity arity;
  Operation operation;
  Operation negation;
};

constexpr auto kOperators = [] {
  using enum Operation;
  using enum Arity;
  return std::to_array<Operator>({{"is-null", kNone, kIsNull, kNotNull},
                                  {"not-null", kNone, kNotNull, kIsNull},
                                  {"is-nan", kNone, kIsNan, kNotNan},
                                  {"not-nan", kNone, kNotNan, kIsNan},
                                  {"lt", kOne, kLess, kGreaterOrEqual},
                                  {"lt-eq", kOne, kLessOrEqual, kGreater},
                                  {"gt", kOne, kGreater, kLessOrEqual},
                                  {"gt-eq", kOne, kGreaterOrEqual, kLess},
                                  {"eq", kOne, kIn, kNotIn},
                                  {"not-eq", kOne, kNotIn, kIn},
                                  {"in", kMany, kIn, kNotIn},
                                  {"not-in", kMany, kNotIn, kIn},
                                  {"starts-with", kOne, kStartsWith, kNotStartsWith},
                                  {"not-starts-with", kOne, kNotStartsWith, kStartsWith}});
}();

Result<iceberg::SingleValue> ReadSingleValue(const boost::json::value& json) {
  if (json.is_bool()) return json.get_bool();
  if (json.is_int64()) return json.get_int64();
  if (json.is_uint64()) return static_cast<double>(json.get_uint64());
  if (json.is_double()) return json.get_double();
  if (json.is_string()) return std::string(json.get_string());
  const auto* held = json.is_object() ? json.get_object().if_contains("value") : nullptr;
  if (held == nullptr) return Invalid("A literal must be a boolean, a number or a string");
  return ReadSingleValue(*held);
}

// Null for a literal that suits the type but has no exact value in it, and so prunes nothing.
Result<Value> ReadLiteral(const boost::json::value& json, PrimitiveType type, bool lenient) {
  using enum PrimitiveType::Kind;
  const iceberg::SingleValue literal = TARN_TRY(ReadSingleValue(json));
  if (const auto* number = std::get_if<std::int64_t>(&literal)) {
    // Java sends times as the numbers that hold them. For nanoseconds it has two units.
    if (CountsNanoseconds(type)) return Value();
    const auto counted = {kInt, kDate, kTime, kTimestamp, kTimestampTz};
    if (std::ranges::contains(counted, type.kind)) return *number;
  }
  const auto* text = std::get_if<std::string>(&literal);
  if (text != nullptr && IsFloating(type) && (text->ends_with("Infinity") || *text == "NaN")) {
    return Value();
  }
  if (type.kind == kDecimal && std::holds_alternative<double>(literal)) return Value();
  if (lenient && type.kind == kFloat) type.kind = kDouble;
  Result<Value> value = FromSingleValue(type, literal);
  if (FailedWith(value, ErrorCode::kTooLarge)) return Value();
  if (value && lenient && type.kind == kUuid && ToSingleValue(type, *value) != literal)
    return Value();
  return value;
}

// A comparison of nanoseconds that holds however they are rounded to microseconds first.
Expression ToTheMicrosecond(const iceberg::Predicate& exact) {
  using enum Operation;
  const auto bound = [&](Operation operation, const Value& value, std::int64_t slack) {
    std::int64_t moved = 0;
    if (__builtin_add_overflow(std::get<std::int64_t>(value), slack, &moved)) return Expression();
    return Expression::Of(operation, exact.term, {moved});
  };
  const Operation operation = exact.operation;
  std::vector<Expression> bounds;
  if (operation == kLess || operation == kLessOrEqual || operation == kIn) {
    bounds.push_back(bound(kLess, exact.values.back(), 1000));
  }
  if (operation == kGreater || operation == kGreaterOrEqual || operation == kIn) {
    bounds.push_back(bound(kGreater, exact.values.front(), -1000));
  }
  return Expression::And(std::move(bounds));
}

Status CheckOperand(const Operator& op, const PrimitiveType& type) {
  using enum Operation;
  const bool on_nan = op.operation == kIsNan || op.operation == kNotNan;
  const bool on_text = op.operation == kStartsWith || op.operation == kNotStartsWith;
  if ((on_nan && !IsFloating(type)) || (on_text && type.kind != PrimitiveType::Kind::kString)) {
    return Invalid("Cannot apply {} to the type {}", op.name, ToString(type));
  }
  return {};
}

class FilterReader {
 public:
  FilterReader(const iceberg::Schema& schema, FilterRules rules) : schema_(schema), rules_(rules) {}

  // Negation is carried down, so that a predicate which is given up on is true under `not` too.
  Result<Expression> Read(const boost::json::value& json, bool negated) const {
    if (json.is_bool()) return Expression::Constant(json.get_bool() != negated);
    if (json == "true" || json == "false") return Expression::Constant((json == "true") != negated);
    const JsonObject object = TARN_TRY(FromJson<JsonObject>(json, "An expression"));
    const std::string type = TARN_TRY(object.Required<std::string>("type"));
    if (type == "true" || type == "false") return Expression::Constant((type == "true") != negated);
    if (type == "literal") return Member(object, "value", negated);
    if (type == "not") return Member(object, "child", !negated);
    if (type == "and" || type == "or") {
      std::vector<Expression> operands;
      operands.push_back(TARN_TRY(Member(object, "left", negated)));
      operands.push_back(TARN_TRY(Member(object, "right", negated)));
      return (type == "and") != negated ? Expression::And(std::move(operands))
                                        : Expression::Or(std::move(operands));
    }
    const auto* op = std::ranges::find(kOperators, type, &Operator::name);
    if (op == kOperators.end()) return Invalid("Unknown type of expression: {}", type);
    Result<Expression> predicate = Bind(object, *op, negated);
    if (!predicate && rules_.lenient) return Expression();
    return predicate;
  }

 private:
  Result<Expression> Member(JsonObject object, std::string_view key, bool negated) const {
    const boost::json::value* member = object.Find(key);
    if (member == nullptr) return Invalid("Missing required field: {}", key);
    return Read(*member, negated);
  }

  Result<std::vector<Value>> Literals(JsonObject object, Arity arity,
                                      const PrimitiveType& type) const {
    if (arity == Arity::kNone) return {};
    const boost::json::value* one =
        object.Find(object.Find("right") != nullptr ? "right" : "value");
    if (arity == Arity::kOne && one == nullptr) return Invalid("Missing required field: value");
    const JsonArray items =
        arity == Arity::kOne ? JsonArray(one, 1) : TARN_TRY(object.Required<JsonArray>("values"));
    return ReadEach(items, [&](const boost::json::value& item) {
      return ReadLiteral(item, type, rules_.lenient);
    });
  }

  Result<Expression> Bind(JsonObject object, const Operator& op, bool negated) const {
    using enum Operation;
    const boost::json::value* subject = nullptr;
    for (const std::string_view key : {"term", "left", "child"}) {
      if (subject == nullptr) subject = object.Find(key);
    }
    if (subject == nullptr) return Invalid("Missing required field: term");
    const auto term = TARN_TRY(ReadTerm(*subject, schema_, rules_.case_sensitive));
    if (!term) return Expression();
    const PrimitiveType type = TARN_TRY(ResultType(term->transform, term->type));
    TARN_TRY(CheckOperand(op, type));
    std::vector<Value> values = TARN_TRY(Literals(object, op.arity, type));
    if (std::ranges::any_of(
            values, [](const Value& v) { return iceberg::IsNull(v) || iceberg::IsNan(v); })) {
      return Expression();
    }
    const Operation operation = negated ? op.negation : op.operation;
    Expression bound = Expression::Of(operation, *term, std::move(values));
    if (rules_.lenient && CountsNanoseconds(type) && !bound.predicate.values.empty()) {
      return ToTheMicrosecond(bound.predicate);
    }
    // In GoogleSQL, NaN is not greater than anything, so it passes `not gt`.
    if (negated && IsFloating(type) && (operation == kLess || operation == kLessOrEqual)) {
      return Expression::Or({std::move(bound), Expression::Of(kIsNan, *term)});
    }
    return bound;
  }

  const iceberg::Schema& schema_;
  FilterRules rules_;
};

}  // namespace

Result<Expression> ReadFilter(const boost::json::value& json, const iceberg::Schema& schema,
                              FilterRules rules) {
  return FilterReader(schema, rules).Read(json, false);
}

}  // namespace tarn::scan
