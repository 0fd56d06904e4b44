#include "api/door/google_errors.h"

#include <utility>

#include "api/door/json.h"
#include "base/bytes.h"
#include "base/text.h"

namespace tarn::api {
namespace {

// A message may quote the request, which may be huge.
constexpr std::size_t kMaxRpcMessageBytes = 8 * kKiB;

struct RpcError {
  int status;
  std::string_view name;  // Of a google.rpc.Code.
};

constexpr RpcError ToRpc(ErrorCode code) {
  using enum ErrorCode;
  // clang-format off
  switch (code) {
    case kInvalidArgument:
    case kContradictory:
    case kUnsupported:     return {400, "INVALID_ARGUMENT"};
    case kTooLarge:        return {413, "INVALID_ARGUMENT"};
    case kUnauthenticated: return {401, "UNAUTHENTICATED"};
    case kForbidden:       return {403, "PERMISSION_DENIED"};
    case kNotFound:
    case kNoSuchCatalog:
    case kNoSuchNamespace:
    case kNoSuchTable:
    case kNoSuchView:      return {404, "NOT_FOUND"};
    case kAlreadyExists:   return {409, "ALREADY_EXISTS"};
    case kNotEmpty:        return {400, "FAILED_PRECONDITION"};
    case kCommitConflict:  return {409, "ABORTED"};
    case kOverloaded:      return {503, "UNAVAILABLE"};
    case kCommitUnknown:   return {500, "UNKNOWN"};
    case kIo:
    case kInternal:        return {500, "INTERNAL"};
  }
  // clang-format on
  std::unreachable();
}

constexpr std::string_view RpcName(int status) {
  // clang-format off
  switch (status) {
    case 401: return "UNAUTHENTICATED";
    case 403: return "PERMISSION_DENIED";
    case 404: return "NOT_FOUND";
    case 429: return "RESOURCE_EXHAUSTED";
    case 503: return "UNAVAILABLE";
    default:  return status < 500 ? "INVALID_ARGUMENT" : "INTERNAL";
  }
  // clang-format on
}

http::Response RpcReply(RpcError error, std::string_view message) {
  const std::string text = Printable(message.substr(0, kMaxRpcMessageBytes));
  return JsonReply({{"error", {{"code", error.status}, {"message", text}, {"status", error.name}}}},
                   error.status);
}

}  // namespace

http::Response GoogleError(const Error& error) {
  return RpcReply(ToRpc(error.code), error.message);
}

http::Response GoogleError(int status, std::string_view message) {
  return RpcReply({.status = status, .name = RpcName(status)}, message);
}

}  // namespace tarn::api
