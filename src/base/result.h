#pragma once

#include <cstdint>
#include <expected>
#include <string>
#include <utility>

#include <fmt/format.h>

namespace tarn {

// What went wrong, as callers need to tell it apart. Each API maps these to its own statuses.
// The store keeps the numbers of refusals, so a new one goes at the end of them.
enum class ErrorCode : std::uint8_t {
  // Refusals: the request is at fault, and nothing changed.
  kInvalidArgument,
  kContradictory,  // Well formed, but asks for two things that exclude each other.
  kTooLarge,
  kUnsupported,
  kUnauthenticated,
  kForbidden,
  kNotFound,  // A file, a route, or anything else without a code of its own.
  kNoSuchCatalog,
  kNoSuchNamespace,
  kNoSuchTable,
  kNoSuchView,
  kAlreadyExists,
  kNotEmpty,
  kCommitConflict,      // Built on stale state: worth rebuilding and sending again.
  kPreconditionFailed,  // An etag or generation that the request named is not the current one.

  // Faults: the server or what it depends on is at fault.
  kOverloaded,     // Nothing changed, and the same request may succeed shortly.
  kIo,             // Storage or the store failed, and nothing changed.
  kCommitUnknown,  // The change may or may not have been made.
  kInternal,
};

constexpr bool IsRefusal(ErrorCode code) { return code < ErrorCode::kOverloaded; }

struct Error {
  ErrorCode code;
  std::string message;  // Names the object and the cause.
};

template <class T>
using Result = std::expected<T, Error>;
using Status = Result<void>;

template <class... Args>
[[nodiscard]] std::unexpected<Error> Fail(ErrorCode code, fmt::format_string<Args...> format,
                                          Args&&... args) {
  return std::unexpected(Error{code, fmt::format(format, std::forward<Args>(args)...)});
}

template <class... Args>
[[nodiscard]] std::unexpected<Error> Invalid(fmt::format_string<Args...> format, Args&&... args) {
  return Fail(ErrorCode::kInvalidArgument, format, std::forward<Args>(args)...);
}

template <class T>
bool FailedWith(const Result<T>& result, ErrorCode code) {
  return !result && result.error().code == code;
}

// Unlike `*result`, what this returns may be ignored.
template <class T, class E>
T TakeValue(std::expected<T, E>&& result) {
  return *std::move(result);
}

}  // namespace tarn

// Yields the value of a Result, or returns its error from the enclosing function. Use it as a whole
// statement or initialiser: returning from inside a braced list leaks the members built so far.
#define TARN_TRY(...)                                                       \
  __extension__({                                                           \
    auto tarn_tried = (__VA_ARGS__);                                        \
    if (!tarn_tried) return std::unexpected(std::move(tarn_tried).error()); \
    ::tarn::TakeValue(std::move(tarn_tried));                               \
  })
