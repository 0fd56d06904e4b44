#pragma once

#include <stdexcept>
#include <utility>

#include <gmock/gmock.h>

#include "base/result.h"

namespace tarn {

inline void PrintTo(const Error& error, std::ostream* out) {
  *out << "error " << static_cast<int>(error.code) << ": " << error.message;
}

MATCHER(IsOk, "succeeds") {
  if (!arg) *result_listener << testing::PrintToString(arg.error());
  return arg.has_value();
}

MATCHER_P2(FailsWith, code, text, "") {
  if (arg) return false;
  *result_listener << testing::PrintToString(arg.error());
  return arg.error().code == code && arg.error().message.contains(text);
}

MATCHER_P(FailsWith, code, "") {
  return testing::ExplainMatchResult(FailsWith(code, ""), arg, result_listener);
}

// The value of a result that the test cannot go on without.
template <class T>
T Must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return *std::move(result);
}

}  // namespace tarn
