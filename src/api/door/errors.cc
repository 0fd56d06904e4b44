#include "api/door/errors.h"

#include <utility>

#include "api/door/json.h"
#include "base/bytes.h"
#include "base/text.h"

namespace tarn::api {
namespace {

struct RestError {
  int status;
  std::string_view type;
};

constexpr RestError ToRest(ErrorCode code) {
  using enum ErrorCode;
  // clang-format off
  switch (code) {
    case kInvalidArgument: return {400, "IllegalArgumentException"};
    case kContradictory:   return {422, "UnprocessableEntityException"};
    case kTooLarge:        return {413, "BadRequestException"};
    case kUnsupported:     return {400, "UnsupportedOperationException"};
    case kUnauthenticated: return {401, "NotAuthorizedException"};
    case kForbidden:       return {403, "ForbiddenException"};
    case kNotFound:        return {404, "NotFoundException"};
    case kNoSuchCatalog:   return {404, "NoSuchWarehouseException"};
    case kNoSuchNamespace: return {404, "NoSuchNamespaceException"};
    case kNoSuchTable:     return {404, "NoSuchTableException"};
    case kNoSuchView:      return {404, "NoSuchViewException"};
    case kAlreadyExists:   return {409, "AlreadyExistsException"};
    case kNotEmpty:        return {409, "NamespaceNotEmptyException"};
    case kCommitConflict:
    case kPreconditionFailed: return {409, "CommitFailedException"};
    case kOverloaded:      return {503, "ServiceUnavailableException"};
    case kIo:              return {500, "ServiceFailureException"};
    case kCommitUnknown:   return {500, "CommitStateUnknownException"};
    case kInternal:        return {500, "ServiceFailureException"};
  }
  // clang-format on
  std::unreachable();
}

ErrorCode NearestCode(int status) {
  if (status == 403) return ErrorCode::kForbidden;
  if (status == 404) return ErrorCode::kNotFound;
  if (status == 503) return ErrorCode::kOverloaded;
  return status < 500 ? ErrorCode::kInvalidArgument : ErrorCode::kInternal;
}

http::Response Word(RestError error, std::string_view message) {
  const std::string text = Printable(message.substr(0, kMaxMessageBytes));
  return JsonReply({{"error", {{"message", text}, {"type", error.type}, {"code", error.status}}}},
                   error.status);
}

}  // namespace

http::Response IcebergError(const Error& error) { return Word(ToRest(error.code), error.message); }

http::Response IcebergError(int status, std::string_view message) {
  return Word({.status = status, .type = ToRest(NearestCode(status)).type}, message);
}

}  // namespace tarn::api
