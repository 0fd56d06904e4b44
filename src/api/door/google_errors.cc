#include "api/door/google_errors.h"

#include <utility>

#include "api/door/errors.h"
#include "api/door/json.h"
#include "base/bytes.h"
#include "base/text.h"

namespace tarn::api {
namespace {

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
    case kPreconditionFailed: return {412, "FAILED_PRECONDITION"};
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
  const std::string text = Printable(message.substr(0, kMaxMessageBytes));
  return JsonReply({{"error", {{"code", error.status}, {"message", text}, {"status", error.name}}}},
                   error.status);
}

constexpr std::string_view Reason(ReasonedApi api, int status) {
  const bool storage = api == ReasonedApi::kStorage;
  // clang-format off
  switch (status) {
    case 401: return "authError";
    case 403: return storage ? "forbidden" : "accessDenied";
    case 404: return "notFound";
    case 409: return storage ? "conflict" : "duplicate";
    case 412: return "conditionNotMet";
    case 416: return "requestedRangeNotSatisfiable";
    case 503: return "backendError";
    default:  return status < 500 ? "invalid" : "internalError";
  }
  // clang-format on
}

http::Response ReasonedReply(RpcError error, std::string_view reason, std::string_view message) {
  const std::string text = Printable(message.substr(0, kMaxMessageBytes));
  const boost::json::object detail{{"message", text}, {"domain", "global"}, {"reason", reason}};
  const boost::json::object body{{"code", error.status},
                                 {"message", text},
                                 {"errors", boost::json::array{detail}},
                                 {"status", error.name}};
  return JsonReply({{"error", body}}, error.status);
}

}  // namespace

http::Response GoogleError(const Error& error) {
  return RpcReply(ToRpc(error.code), error.message);
}

http::Response GoogleError(int status, std::string_view message) {
  return RpcReply({.status = status, .name = RpcName(status)}, message);
}

http::Response GoogleError(ReasonedApi api, const Error& error) {
  RpcError rpc = ToRpc(error.code);
  if (error.code == ErrorCode::kNotEmpty) {
    if (api == ReasonedApi::kBigQuery) return ReasonedReply(rpc, "resourceInUse", error.message);
    rpc.status = 409;
  }
  return ReasonedReply(rpc, Reason(api, rpc.status), error.message);
}

http::Response GoogleError(ReasonedApi api, int status, std::string_view message) {
  return ReasonedReply({.status = status, .name = RpcName(status)}, Reason(api, status), message);
}

}  // namespace tarn::api
